import { createHash } from 'node:crypto';
import { z } from 'zod';
import { quoted } from '../../common/text/wording.js';
import { ourFault, refused } from '../fetching/failures.js';
import { PackageError } from '../types.js';
import { DIGEST, type ImageReference } from './reference.js';

const descriptorSchema = z.object({
  mediaType: z.string().default(''),
  digest: z.string().regex(DIGEST),
  size: z.number().int().nonnegative(),
  urls: z.array(z.string()).nullish(),
  platform: z.object({ os: z.string(), architecture: z.string() }).nullish(),
});

const indexSchema = z.object({ manifests: z.array(descriptorSchema) });
const manifestSchema = z.object({ config: descriptorSchema, layers: z.array(descriptorSchema) });
const words = z.array(z.string().regex(/^[^\0]*$/)).nullish();

const configSchema = z.object({
  os: z.string(),
  architecture: z.string(),
  config: z
    .object({
      Entrypoint: words,
      Cmd: words,
      Env: words,
      User: z.string().nullish(),
      WorkingDir: z.string().nullish(),
      Labels: z.record(z.string(), z.string()).nullish(),
    })
    .nullish(),
});

export type BlobDescriptor = z.infer<typeof descriptorSchema>;
export type ImageConfig = NonNullable<z.infer<typeof configSchema>['config']>;

/** One platform's image, with every part verified against the digest that leads to it. */
export interface PinnedImage {
  /** Of what the tag points at, which is the same on every platform. */
  readonly digest: string;
  readonly manifestDigest: string;
  readonly manifest: Buffer;
  /** The configuration and the layers. */
  readonly blobs: readonly BlobDescriptor[];
  readonly config: ImageConfig;
}

/** A way to read one repository. */
export interface ImageSource {
  manifest(tagOrDigest: string): Promise<Buffer>;
  config(manifestDigest: string, descriptor: BlobDescriptor): Promise<Buffer>;
  /** Makes the image available to `skopeo copy`, and gives the arguments that name it. */
  prepareCopy(image: PinnedImage, scratch: string): Promise<string[]>;
}

const ARCHITECTURE = process.arch === 'x64' ? 'amd64' : process.arch;
const IMAGE_CONFIG_TYPE = /^application\/vnd\.(oci\.image\.config|docker\.container\.image)\.v1\+json$/;
const MAX_LAYERS = 256;

export async function pinImage({ tag, digest }: ImageReference, source: ImageSource): Promise<PinnedImage> {
  const top = verified(await source.manifest(digest ?? tag ?? 'latest'), digest);
  const index = indexSchema.safeParse(jsonOf(top)).data;
  const chosen = index && forThisMachine(index.manifests).digest;
  const manifest = chosen ? verified(await source.manifest(chosen), chosen) : top;
  const { config, layers } = parsed(manifestSchema, manifest);
  if (!IMAGE_CONFIG_TYPE.test(config.mediaType))
    throw unsupported(`it is ${quoted(config.mediaType)}, not an image`);
  if (layers.length > MAX_LAYERS) throw refused(`it has more than ${MAX_LAYERS} layers`);
  const blobs = [config, ...layers];
  if (blobs.some(({ urls, mediaType }) => urls?.length || /foreign|nondistributable/.test(mediaType))) {
    throw refused('one of its layers is kept outside its registry');
  }
  const manifestDigest = digestOf(manifest);
  const image = parsed(configSchema, verified(await source.config(manifestDigest, config), config.digest));
  forThisMachine([{ platform: image }]);
  return { digest: digestOf(top), manifestDigest, manifest, blobs, config: image.config ?? {} };
}

function forThisMachine<Built extends Pick<BlobDescriptor, 'platform'>>(choices: readonly Built[]): Built {
  const nameOf = ({ platform }: Built) => (platform ? `${platform.os}/${platform.architecture}` : undefined);
  const own = `linux/${ARCHITECTURE}`;
  const chosen = choices.find((built) => nameOf(built) === own) ?? choices.find((built) => !built.platform);
  if (chosen) return chosen;
  const others = choices.map(nameOf).filter((name) => name !== 'unknown/unknown');
  throw unsupported(`the image is built for ${quoted(others.join(', '))}, and this machine is ${own}`);
}

function digestOf(bytes: Buffer): string {
  return `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
}

function verified(bytes: Buffer, expected: string | undefined): Buffer {
  if (!expected || digestOf(bytes) === expected) return bytes;
  throw ourFault(`the registry sent ${digestOf(bytes)} in place of ${expected}`);
}

function jsonOf(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    throw ourFault('the registry answered with something other than JSON');
  }
}

function parsed<Value>(schema: z.ZodType<Value>, bytes: Buffer): Value {
  const result = schema.safeParse(jsonOf(bytes));
  if (result.success) return result.data;
  throw unsupported('its manifest or configuration is in a form that we do not read');
}

function unsupported(message: string): PackageError {
  return new PackageError('unsupported', message);
}
