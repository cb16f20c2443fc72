import { inputGroups, type NamedInput } from '../inputs/inputs.ts'
import { commandNames, flags } from './arguments.ts'

const column = 30

function wrap(text: string): string {
  return text.replace(/(.{1,70})(?: |$)/g, `$1\n${' '.repeat(column)}`).trimEnd()
}

const row = (name: string, text: string): string => `  ${name.padEnd(column - 3)} ${wrap(text.replaceAll('`', ''))}`

function flagRow({ name, cli, description, default: byDefault }: NamedInput): string {
  const usage =
    cli === 'switch'
      ? `--${byDefault === 'true' ? '[no-]' : ''}${name}`
      : `--${name} ${cli === 'repeated' ? 'ITEM…' : 'VALUE'}`
  return row(usage, description + (byDefault && byDefault !== 'false' ? ` Default: ${byDefault}.` : ''))
}

/** With a command, only the flags that it takes. */
export function helpText(command?: string): string {
  const shown = flags.filter(({ commands }) => !command || commands.some((name) => name === command))
  const sections = inputGroups.flatMap(({ title, inputs }) => {
    const rows = inputs.filter((input) => shown.includes(input)).map(flagRow)
    return rows.length > 0 ? `${title}:\n${rows.join('\n')}` : []
  })
  return `Deploy Kubernetes manifests as a named release.

Usage: kube-release ${command ?? commandNames.join('|')} --release NAME [flags]

  kube-release deploy --release shop --manifests k8s/ --dry-run
  kube-release rollback --release shop --namespace prod
  kube-release run --release shop --from Deployment/web -- rake db:seed

Repeat a flag marked ITEM… for each item of its list.

${sections.join('\n\n')}

Output:
${row('--json', 'Print the result as JSON. Progress goes to standard error.')}
${row('--verbose', 'Print each operation and API request to standard error.')}
${row('--help, --version', 'Print this, or the version. After a command, --help shows only its flags.')}

Exit codes: 0 success, 1 failure, 2 wrong usage, 130 interrupted.`
}
