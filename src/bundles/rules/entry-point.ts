import type { Bundle, Files, Functions } from './bundle.ts'

export const mountPath = '/scripts'

export const entryPointName = 'kube-release-entrypoint.sh'

export const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`

// A shell that is process 1 neither dies of a signal nor passes it on, so each step runs as a child that it signals.
// Shells start background children with INT and QUIT ignored: those are passed on as TERM.
const supervisor = `child= stopped=
forward() { [ -z "$child" ] || kill -s "$1" "$child" 2>/dev/null; interrupted=1; }
trap 'stopped=143; forward TERM' TERM INT QUIT
for signal in HUP USR1 USR2; do trap "forward $signal" $signal; done
supervise() {
  "$@" <&3 &
  child=$!
  while :; do
    interrupted=
    wait "$child"
    ended=$?
    [ "$ended" = 127 ] && [ -n "$waited" ] || code=$ended
    [ -n "$interrupted" ] || break
    waited=1
  done
  child= waited=
  return "$code"
}
step() {
  [ -z "$stopped" ] || return "$stopped"
  supervise "$@" && return
  echo "kube-release: $* failed with exit code $code" >&2
  return "$code"
}
exec 3<&0`

function install(bundle: Bundle, packages: string[] = []): string[] {
  if (packages.length === 0) return []
  const names = packages.map(quote).join(' ')
  if (bundle.distribution !== 'ubuntu') return [`apk add --no-cache ${names}`]
  return ['apt-get update', `env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${names}`]
}

function run(scripts: Files = {}): string[] {
  return Object.entries(scripts).map(([name, text]) => `${text.startsWith('#!') ? '' : 'sh '}${mountPath}/${name}`)
}

/** A POSIX script that takes the container's command as its arguments. */
export function entryPoint(bundle: Bundle, { variables = [], installation = [] }: Partial<Functions> = {}): string {
  const preparation = [
    ...install(bundle, bundle.preInstallPackages),
    ...run(bundle.preInstallScripts),
    ...install(bundle, bundle.packages),
    ...installation,
    ...run(bundle.setupScripts)
  ]
  const cleanup = run(bundle.cleanupScripts)
  return [
    '#!/bin/sh',
    supervisor,
    ...variables.map((variable) => `export ${variable}`),
    'main() {',
    ...preparation.map((command) => `  step ${command} || return`),
    '  [ -z "$stopped" ] || return "$stopped"',
    '  [ $# = 0 ] && return',
    cleanup.length > 0 ? '  supervise "$@"' : '  exec "$@"',
    '}',
    'main "$@"',
    'result=$? stopped=',
    ...cleanup.map((command) => `step ${command}`),
    'exit "$result"\n'
  ].join('\n')
}
