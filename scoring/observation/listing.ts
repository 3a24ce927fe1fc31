import { z } from 'zod';

/** A header, URL variable or environment variable that a user has to supply. */
export const listingInputSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  isRequired: z.boolean(),
  isSecret: z.boolean(),
});

/** What a listing says about how to fill in one value of a package. */
const valueHints = {
  value: z.string().optional(),
  default: z.string().optional(),
  /** `string`, `number`, `boolean` or `filepath`. */
  format: z.string().optional(),
  choices: z.array(z.string()).optional(),
  placeholder: z.string().optional(),
};

export const packageInputSchema = listingInputSchema.extend({
  ...valueHints,
  /** They fill each `{name}` in `value`. */
  variables: z.array(listingInputSchema.extend(valueHints)).optional(),
});

/** A positional argument's `name` is its hint, or empty. */
export const packageArgumentSchema = packageInputSchema.extend({ type: z.enum(['named', 'positional']) });

export const remoteSchema = z.object({
  /** `streamable-http` or `sse`; anything else is kept as the registry gave it. */
  type: z.string(),
  url: z.string(),
  headers: z.array(listingInputSchema),
  variables: z.array(listingInputSchema),
});

export const packageSchema = z.object({
  registryType: z.string(),
  identifier: z.string(),
  version: z.string().optional(),
  transport: z.string(),
  runtimeHint: z.string().optional(),
  environmentVariables: z.array(packageInputSchema),
  packageArguments: z.array(packageArgumentSchema).optional(),
  /** Meant for `npx` or `docker`, and never executed by us. */
  runtimeArguments: z.array(packageArgumentSchema).optional(),
  /** Where a package that speaks HTTP listens. */
  transportUrl: z.string().optional(),
  registryBaseUrl: z.string().optional(),
  fileSha256: z.string().optional(),
});

/** What a registry says of a server, in one spelling whatever the age of its row. */
export const listingSchema = z.object({
  name: z.string(),
  title: z.string().optional(),
  description: z.string().optional(),
  version: z.string().optional(),
  websiteUrl: z.string().optional(),
  repository: z
    .object({ url: z.string(), source: z.string().optional(), subfolder: z.string().optional() })
    .optional(),
  status: z.enum(['active', 'deprecated', 'deleted']),
  statusMessage: z.string().optional(),
  publishedAt: z.string().optional(),
  updatedAt: z.string().optional(),
  remotes: z.array(remoteSchema),
  packages: z.array(packageSchema),
  /** Defects of the row that did not stop it being read. */
  warnings: z.array(z.object({ code: z.string(), message: z.string() })),
});

export type ListingInput = z.infer<typeof listingInputSchema>;
export type PackageInput = z.infer<typeof packageInputSchema>;
export type PackageArgument = z.infer<typeof packageArgumentSchema>;
export type Remote = z.infer<typeof remoteSchema>;
export type ListedPackage = z.infer<typeof packageSchema>;
export type Listing = z.infer<typeof listingSchema>;
