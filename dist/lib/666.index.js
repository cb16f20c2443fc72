export const id = 666;
export const ids = [666];
export const modules = {

/***/ 9666:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  runCommandLine: () => (/* binding */ runCommandLine)
});

// EXTERNAL MODULE: ./src/commands/run-command.ts + 31 modules
var run_command = __webpack_require__(7799);
// EXTERNAL MODULE: ./src/model/json.ts
var json = __webpack_require__(7979);
// EXTERNAL MODULE: ./src/model/outcome.ts
var outcome = __webpack_require__(5093);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/report/outputs.ts
var outputs = __webpack_require__(5468);
// EXTERNAL MODULE: ./src/report/text.ts
var report_text = __webpack_require__(5655);
// EXTERNAL MODULE: ./src/settings/read-settings.ts
var read_settings = __webpack_require__(775);
// EXTERNAL MODULE: ./src/system/process.ts
var system_process = __webpack_require__(7848);
// EXTERNAL MODULE: ./src/system/program.ts
var program = __webpack_require__(5993);
// EXTERNAL MODULE: external "node:util"
var external_node_util_ = __webpack_require__(7975);
// EXTERNAL MODULE: ./src/settings/inputs.ts + 1 modules
var inputs = __webpack_require__(4427);
;// CONCATENATED MODULE: ./src/cli/arguments.ts



const commandNames = ['deploy', 'rollback', 'uninstall', 'status'];
const flags = inputs/* namedInputs */.z.filter(({ cli }) => cli !== 'absent');
const ownSwitches = ['json', 'help', 'version'];
const isBoolean = (word) => word === 'true' || word === 'false';
/** `--wait`, `--no-wait`, `--wait=false` and `--wait false` all work; a list flag may be repeated. */
function readArguments(args) {
    const mayStandAlone = (name) => isBoolean(flags.find((flag) => flag.name === name)?.default);
    const options = Object.fromEntries(flags.map(({ name }) => [name, { type: mayStandAlone(name) ? 'boolean' : 'string' }]));
    const shorts = {
        help: { type: 'boolean', short: 'h' },
        namespace: { type: 'string', short: 'n' },
        manifests: { type: 'string', short: 'f' }
    };
    const { tokens } = (0,external_node_util_.parseArgs)({ args, options: { ...options, ...shorts }, strict: false, tokens: true });
    const given = new Map();
    const switches = new Set();
    for (let token = tokens.shift(); token; token = tokens.shift()) {
        if (token.kind === 'positional') {
            if (given.has('command'))
                throw new problem/* Refusal */.P_(`Argument ${token.index + 1} belongs to no flag. Repeat the flag for each item of a list.`);
            if (token.value === 'help')
                switches.add('help');
            else if (commandNames.includes(token.value))
                given.set('command', token.value);
            else
                throw new problem/* Refusal */.P_(`There is no command ${token.value}. Use ${commandNames.join(', ')}.`);
        }
        if (token.kind !== 'option')
            continue;
        const { name: typed } = token;
        if (ownSwitches.includes(typed)) {
            switches.add(typed);
            continue;
        }
        const isNegated = typed.startsWith('no-') && mayStandAlone(typed.slice(3));
        const flag = flags.find(({ name }) => name === (isNegated ? typed.slice(3) : typed));
        if (!flag)
            throw new problem/* Refusal */.P_(`There is no flag --${typed}. Did you mean --${(0,problem/* nearest */.pA)(typed, [...flags.map(({ name }) => name), ...ownSwitches])}?`);
        const next = tokens[0]?.kind === 'positional' ? tokens[0].value : undefined;
        const takesNext = token.value === undefined && !isNegated && (isBoolean(next) || (flag.cli === 'repeated' && next?.includes('/')));
        if (takesNext)
            tokens.shift();
        const value = takesNext ? next : (token.value ?? (mayStandAlone(flag.name) ? String(!isNegated) : undefined));
        if (value === undefined || (!token.inlineValue && value.startsWith('--')))
            throw new problem/* Refusal */.P_(`The flag --${flag.name} needs a value.`);
        if (flag.key === 'secrets' && value.includes('=')) {
            throw new problem/* Refusal */.P_('Every process can see a command line. Put the secret in the environment, and give --secrets its name only.');
        }
        given.set(flag.name, flag.cli === 'repeated' && given.has(flag.name) ? `${given.get(flag.name)}\n${value}` : value);
    }
    return { given, switches };
}

;// CONCATENATED MODULE: ./src/cli/help.ts

const column = 30;
function wrap(text) {
    return text.replace(/(.{1,70})(?: |$)/g, `$1\n${' '.repeat(column)}`).trimEnd();
}
const row = (name, text) => `  ${name.padEnd(column - 3)} ${wrap(text.replaceAll('`', ''))}`;
function helpText() {
    const rows = flags.map(({ name, cli, description, default: byDefault }) => {
        const usage = cli === 'switch'
            ? `--${byDefault === 'true' ? '[no-]' : ''}${name}`
            : `--${name} ${cli === 'repeated' ? 'ITEM…' : 'VALUE'}`;
        return row(usage, description + (byDefault && byDefault !== 'false' ? ` Default: ${byDefault}.` : ''));
    });
    return `Deploy Kubernetes manifests as a named release.

Usage: kube-release deploy|rollback|uninstall|status --release NAME [flags]

  kube-release deploy --release shop --manifests k8s/ --dry-run
  kube-release rollback --release shop --namespace prod

Flags (repeat one marked ITEM… for each item of its list):
${rows.join('\n')}
${row('--json', 'Print the result as JSON. Progress goes to standard error.')}
${row('--help, --version', 'Print this, or the version.')}

Exit codes: 0 success, 1 failure, 2 wrong usage, 130 interrupted.`;
}

// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
;// CONCATENATED MODULE: ./src/cli/terminal.ts



const spinner = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const mostLiveLines = 10;
/** styleText heeds NO_COLOR, FORCE_COLOR and whether the stream is a terminal. */
const paintFor = (stream) => (colour, text) => (0,external_node_util_.styleText)(colour, text, { stream });
/** Shows progress. On a terminal, what is being waited for stays at the bottom and is redrawn in place. */
class Terminal {
    #stream;
    #paint;
    #waiting = new Map();
    #animation;
    #drawn = 0;
    #frame = 0;
    constructor(stream) {
        this.#stream = stream;
        this.#paint = paintFor(stream);
        if (stream.isTTY && process.env.TERM !== 'dumb')
            this.#animation = setInterval(() => this.#draw(), 100).unref();
    }
    show(progress) {
        if (this.#animation && progress.type === 'waiting') {
            this.#waiting.set(progress.subject, progress.text);
            return;
        }
        if (progress.type === 'phase')
            this.#waiting.clear();
        else if (progress.type === 'settled' || progress.type === 'changed')
            this.#waiting.delete(progress.subject);
        const text = (0,report_text/* progressText */.l_)(progress, this.#paint);
        if (text !== undefined)
            this.#draw(`${text}\n`);
    }
    close() {
        clearInterval(this.#animation);
        this.#waiting.clear();
        this.#draw();
    }
    #draw(above = '') {
        const erase = this.#drawn > 0 ? `\x1b[${this.#drawn}F\x1b[J` : '';
        const mark = this.#paint('cyan', spinner[this.#frame++ % spinner.length] ?? '');
        const lines = [...this.#waiting]
            .slice(0, mostLiveLines)
            .map(([subject, text]) => `  ${mark} ${(0,wording/* shorten */.ml)(`${subject}: ${(0,wording/* splitLines */.uz)(text)[0]}`, (this.#stream.columns || 80) - 5)}\n`);
        this.#drawn = lines.length;
        this.#stream.write(erase + above + lines.join(''));
    }
}

;// CONCATENATED MODULE: ./src/cli/command-line.ts












const ExitCode = { success: 0, failure: 1, usage: 2, interrupted: 130 };
const print = (text) => void process.stdout.write(`${text}\n`);
async function localRun(env, signal) {
    const git = await (0,program/* runProgram */.m)('git', ['rev-parse', 'HEAD'], { env, signal, whenMissing: '' }).catch(() => undefined);
    return { commit: git?.succeeded ? git.stdout.trim() : undefined, actor: env.USER ?? env.USERNAME };
}
function toJsonReport(outcome) {
    const { problems, failures, warnings, remarks } = outcome;
    const diffs = outcome.resources.flatMap(({ kind, namespace, name, diff }) => diff ? { kind, namespace, name, diff } : []);
    return (0,json/* toJson */.aB)({
        ...(0,outputs/* outputValues */.u)(outcome, (0,system_process/* saveManifest */.tg)(outcome.manifest)),
        problems,
        failures,
        warnings,
        remarks,
        diffs
    });
}
async function execute(settings, isJson) {
    const { env } = process;
    // A second Ctrl-C gives up on closing the revision. The next run then takes it over.
    const cancel = (0,system_process/* cancelOnSignals */.dJ)(() => process.exit(ExitCode.interrupted));
    const terminal = new Terminal(process.stderr);
    const outcome = await (0,run_command/* runCommand */.d)({
        settings,
        kubeconfig: { path: settings.kubeconfig, context: settings.context },
        run: await localRun(env, cancel),
        findPullRequest: () => Promise.resolve(undefined),
        askState: () => Promise.resolve(undefined),
        env,
        tell: (progress) => terminal.show(progress),
        cancel
    });
    terminal.close();
    print(isJson ? toJsonReport(outcome) : (0,report_text/* reportLines */.QS)(outcome, paintFor(process.stdout)).join('\n'));
    if (outcome.succeeded)
        return ExitCode.success;
    return outcome.cancelled ? ExitCode.interrupted : ExitCode.failure;
}
/** Returns the exit code. */
async function runCommandLine(args, version) {
    // `kube-release status | head` must not end a command halfway.
    for (const stream of [process.stdout, process.stderr])
        stream.on('error', () => undefined);
    let settings;
    try {
        const { given, switches } = readArguments(args);
        if (switches.has('help') || switches.has('version') || args.length === 0) {
            print(switches.has('version') ? version : helpText());
            return args.length === 0 ? ExitCode.usage : ExitCode.success;
        }
        if (!given.has('command'))
            throw new problem/* Refusal */.P_('Name a command: deploy, rollback, uninstall or status.');
        if (/\s*apiVersion:|^[\w+/=]{300,}$/.test(given.get('kubeconfig') ?? ''))
            throw new problem/* Refusal */.P_("The flag --kubeconfig takes the file's path, not its text.");
        settings = (0,read_settings/* readSettings */.s)(given, process.env);
    }
    catch (error) {
        const problems = (0,problem/* problemsOf */.GW)(error).map((problem) => ({
            message: problem.message.replace(/^Input (?=[a-z])/, '--')
        }));
        if (args.includes('--json'))
            print(toJsonReport((0,outcome/* refusedOutcome */.jV)(problems, new Map())));
        process.stderr.write(`${problems.map(report_text/* problemText */.fI).join('\n')}\nSee kube-release --help.\n`);
        return ExitCode.usage;
    }
    return execute(settings, args.includes('--json'));
}


/***/ })

};
