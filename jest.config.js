export default {
  testMatch: ['<rootDir>/__tests__/**/*.test.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'esnext', parser: { syntax: 'typescript' } } }] },
  reporters: ['default', '<rootDir>/__tests__/support/totals-reporter.js'],
  testSequencer: '<rootDir>/__tests__/support/slowest-first.js',
  // Cluster tests mostly wait, so several run at once even on a small machine.
  maxWorkers: 4,
  maxConcurrency: 4,
  testTimeout: 240_000,
  // Four workers on two cores can need more than the default half second to exit, which jest reports as a leak.
  workerGracefulExitTimeout: 3000
}
