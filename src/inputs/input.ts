import type { Command } from '../model/run-report.ts'
import * as as from './values.ts'

interface Definition<T> {
  description: string
  parse: as.Parser<T>
  default?: string
  /** How the command line takes it. Unset: a flag with one value. */
  cli?: 'switch' | 'repeated' | 'absent'
  /** Its spaces and line breaks count, so it is not trimmed. */
  isVerbatim?: boolean
}

export interface Input<T> extends Definition<T> {
  commands: readonly Command[]
  isRefusedElsewhere?: boolean
}

/** Other commands ignore it, so that one step can serve several. */
export const takenBy = <T>(commands: readonly Command[], input: Definition<T>): Input<T> => ({ ...input, commands })

/** For an input whose presence shows that another command was meant. */
export const onlyFor = <T>(commands: Command[], input: Definition<T>): Input<T> => ({
  ...input,
  commands,
  isRefusedElsewhere: true
})

export const toggle = (byDefault: boolean, description: string): Definition<boolean> => ({
  description,
  parse: as.flag,
  default: String(byDefault),
  cli: 'switch'
})

export const inlineYaml = (description: string): Definition<string> => ({
  description,
  parse: as.document,
  isVerbatim: true
})
