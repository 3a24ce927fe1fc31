import { z } from 'zod';

/** A header, URL variable or environment variable that a user has to supply. */
export const listingInputSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  isRequired: z.boolean(),
  isSecret: z.boolean(),
});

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
  environmentVariables: z.array(listingInputSchema),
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
export type Remote = z.infer<typeof remoteSchema>;
export type ListedPackage = z.infer<typeof packageSchema>;
export type Listing = z.infer<typeof listingSchema>;
