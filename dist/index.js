import * as kubeRelease from './lib/index.js'

await kubeRelease.action()
