export const MiB = 1024 * 1024

/** Bounds on what is read, far above real use. docs/manifests.md states them. */
export const limits = {
  bytes: 64 * MiB,
  /** What one revision may take as JSON: more than is read, because tags, base64 and references add to it. */
  storedBytes: 128 * MiB,
  objects: 10_000,
  /** In one YAML document, with its aliases expanded. */
  values: 1_000_000,
  /** What aliases may add to all documents together. */
  aliasedValues: 1_000_000
} as const
