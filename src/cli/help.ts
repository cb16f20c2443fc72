import { commandNames, flags } from './arguments.ts'

const column = 30

function wrap(text: string): string {
  return text.replace(/(.{1,70})(?: |$)/g, `$1\n${' '.repeat(column)}`).trimEnd()
}

const row = (name: string, text: string): string => `  ${name.padEnd(column - 3)} ${wrap(text.replaceAll('`', ''))}`

export function helpText(): string {
  const rows = flags.map(({ name, cli, description, default: byDefault }) => {
    const usage =
      cli === 'switch'
        ? `--${byDefault === 'true' ? '[no-]' : ''}${name}`
        : `--${name} ${cli === 'repeated' ? 'ITEM…' : 'VALUE'}`
    return row(usage, description + (byDefault && byDefault !== 'false' ? ` Default: ${byDefault}.` : ''))
  })
  return `Deploy Kubernetes manifests as a named release.

Usage: kube-release ${commandNames.join('|')} --release NAME [flags]

  kube-release deploy --release shop --manifests k8s/ --dry-run
  kube-release rollback --release shop --namespace prod
  kube-release run --release shop --from Deployment/web -- rake db:seed

Flags (repeat one marked ITEM… for each item of its list):
${rows.join('\n')}
${row('--json', 'Print the result as JSON. Progress goes to standard error.')}
${row('--verbose', 'Print each operation and API request to standard error.')}
${row('--help, --version', 'Print this, or the version.')}

Exit codes: 0 success, 1 failure, 2 wrong usage, 130 interrupted.`
}
