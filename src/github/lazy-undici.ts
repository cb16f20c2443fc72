// Stands in for undici in the bundle (see "paths" in tsconfig.json). @actions/core imports it for a feature that is
// not used here, and loading it takes a tenth of a run that changes nothing. This way only a request to GitHub does.

export let ProxyAgent: unknown
export let fetch: unknown

export async function loadUndici(): Promise<void> {
  ;({ ProxyAgent, fetch } = await import('undici/index.js'))
}
