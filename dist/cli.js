#!/usr/bin/env node
import * as kubeRelease from './lib/index.js'

await kubeRelease.cli('1.0.0')
