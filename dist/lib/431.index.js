export const id = 431;
export const ids = [431];
export const modules = {

/***/ 8431:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

// ESM COMPAT FLAG
__webpack_require__.r(__webpack_exports__);

// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  renderChart: () => (/* binding */ renderChart)
});

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
// EXTERNAL MODULE: ./src/manifest/documents.ts
var documents = __webpack_require__(5003);
// EXTERNAL MODULE: ./src/manifest/references.ts
var references = __webpack_require__(9815);
// EXTERNAL MODULE: ./src/manifest/yaml.ts + 2 modules
var yaml = __webpack_require__(4088);
// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
// EXTERNAL MODULE: ./src/model/json.ts
var model_json = __webpack_require__(7979);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/object.ts
var object = __webpack_require__(7278);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/tags.ts
var tags = __webpack_require__(3552);
// EXTERNAL MODULE: ./src/sources/files.ts
var sources_files = __webpack_require__(6109);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:os"
var external_node_os_ = __webpack_require__(8161);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
// EXTERNAL MODULE: ./node_modules/tinyglobby/dist/index.mjs + 1 modules
var dist = __webpack_require__(3382);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/system/program.ts
var system_program = __webpack_require__(5993);
;// CONCATENATED MODULE: ./src/sources/helm.ts









/** `helm template` prints neither NOTES.txt nor the chart's name, so a copy of the chart gets a template that does. */
const aboutChart = 'kube-release-about-chart';
function aboutTemplate(hasNotes) {
    return `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${aboutChart}
data:
  name: {{ .Chart.Name | toJson }}
  version: {{ .Chart.Version | toJson }}
  appVersion: {{ .Chart.AppVersion | toJson }}
  notes: {{ ${hasNotes ? 'include (print .Template.BasePath "/NOTES.txt") .' : '""'} | toJson }}
`;
}
function failure(doing, { stderr }) {
    // Warnings come before the last "Error:", and may quote values.
    const reason = stderr
        .slice(Math.max(0, stderr.lastIndexOf('\nError:')))
        .trim()
        .replace(/\s*(Use --debug|helm\.go:|level=).*/s, '');
    return new problem/* Refusal */.P_(`Helm could not ${doing}. ${(0,wording/* shorten */.ml)(reason, 2000)}`);
}
/** The real helm program, working in a private folder that holds everything secret. */
class Helm {
    #folder = (0,external_node_fs_.mkdtempSync)((0,external_node_path_.join)((0,external_node_os_.tmpdir)(), 'kube-release-'));
    #env;
    #signal;
    #files = 0;
    constructor(env, signal) {
        // These would point Helm at another cluster than ours.
        this.#env = (0,object/* omit */.cJ)(env, (name) => name.startsWith('HELM_KUBE') || name === 'HELM_DEBUG');
        this.#signal = signal;
    }
    [Symbol.dispose]() {
        (0,external_node_fs_.rmSync)(this.#folder, { recursive: true, force: true });
    }
    /** Returns the folder of a private copy. */
    async fetch(choice) {
        const copy = await this.#copy(choice);
        const templates = (0,external_node_path_.join)(copy, 'templates');
        (0,external_node_fs_.mkdirSync)(templates, { recursive: true });
        (0,external_node_fs_.writeFileSync)((0,external_node_path_.join)(templates, `${aboutChart}.yaml`), aboutTemplate((0,external_node_fs_.existsSync)((0,external_node_path_.join)(templates, 'NOTES.txt'))));
        return copy;
    }
    async render(chart, values, target) {
        const { stdout: version } = await this.#run('version', '--short');
        const isHelm3 = version.startsWith('v3.');
        // Given a folder, Helm 4 skips its own checks on the result, which fail where a CRD is still to come.
        const output = (0,external_node_fs_.mkdtempSync)((0,external_node_path_.join)(this.#folder, 'rendered-'));
        const rendered = await this.#run('template', target.release.name, chart, `--namespace=${target.release.namespace}`, `--kubeconfig=${this.#save(target.kubeconfig)}`, '--dry-run=server', '--include-crds', '--skip-tests', `--output-dir=${output}`, ...(target.isUpgrade ? ['--is-upgrade'] : []), 
        // Helm 3 asks the cluster only for `lookup`. Helm 4 asks it for everything.
        ...(isHelm3
            ? [`--kube-version=${target.kubeVersion}`, ...target.apiVersions.map((api) => `--api-versions=${api}`)]
            : []), ...values.files.map((content) => `--values=${this.#save((0,yaml/* writeYaml */.Vd)(content))}`), ...values.set.map((setting) => this.#setFlag(setting)));
        if (!rendered.succeeded)
            throw failure('render the chart', rendered);
        return (0,dist/* globSync */.AZ)('**', { cwd: output, absolute: true, dot: true })
            .sort()
            .map((path) => (0,external_node_fs_.readFileSync)(path, 'utf8'))
            .join('');
    }
    /** Text goes through a file: a command line is visible to every process, and Helm would split it at commas. */
    #setFlag({ key, value, isSecret }) {
        const isTyped = /^(true|false|null|-?[1-9]\d{0,17}|0|\[\]|\{[^"{}]*\})$/i.test(value);
        return isTyped && !isSecret ? `--set=${key}=${value}` : `--set-file=${key}=${this.#save(value)}`;
    }
    async #copy({ chart, repo, version }) {
        const target = (0,external_node_path_.join)(this.#folder, 'chart');
        const local = repo ? undefined : (0,external_node_fs_.statSync)(chart, { throwIfNoEntry: false });
        if (local?.isDirectory()) {
            if (!(0,external_node_fs_.existsSync)((0,external_node_path_.join)(chart, 'Chart.yaml')))
                throw new problem/* Refusal */.P_(`Input chart: ${chart} has no Chart.yaml. Name the chart's own folder.`);
            await this.#buildDependencies((0,external_node_path_.resolve)(chart));
            (0,external_node_fs_.cpSync)(chart, target, { recursive: true, dereference: true, filter: (path) => !/[/\\]\.git$/.test(path) });
            return target;
        }
        (0,external_node_fs_.mkdirSync)(target);
        if (!local && !repo && (/^[./]/.test(chart) || !chart.includes('/'))) {
            throw new problem/* Refusal */.P_(`Input chart: ${chart} does not exist. Give a path, an oci:// address, or a name with chart-repo.`);
        }
        const options = [...(repo ? [`--repo=${repo}`] : []), ...(version ? [`--version=${version}`] : [])];
        const fetched = local
            ? await this.#runOther('tar', '-xzf', (0,external_node_path_.resolve)(chart), '-C', target)
            : await this.#run('pull', '--untar', `--untardir=${target}`, ...options, '--', chart);
        const unpacked = (0,external_node_fs_.readdirSync)(target).find((name) => (0,external_node_fs_.existsSync)((0,external_node_path_.join)(target, name, 'Chart.yaml')));
        if (!fetched.succeeded || !unpacked)
            throw failure(`fetch the chart ${chart}`, fetched);
        return (0,external_node_path_.join)(target, unpacked);
    }
    /** In place, because a `file://` dependency is relative to the chart's real folder. */
    async #buildDependencies(folder) {
        const { stdout } = await this.#run('dependency', 'list', '--max-col-width=1000', folder);
        if (!/\t(missing|wrong version)\s*$/m.test(stdout))
            return;
        const repositories = new Set(stdout.match(/(?<=\t)https?:\/\/\S+/g));
        const own = [`--repository-config=${(0,external_node_path_.join)(this.#folder, 'repositories.yaml')}`, `--repository-cache=${this.#folder}`];
        let built = await this.#run('dependency', 'build', folder);
        if (/no repository definition/.test(built.stderr)) {
            for (const [index, url] of [...repositories].entries())
                await this.#run('repo', 'add', `repo${index}`, url, ...own);
            built = await this.#run('dependency', 'build', folder, ...own);
        }
        if (!built.succeeded)
            throw failure("fetch the chart's dependencies", built);
    }
    #save(content) {
        const path = (0,external_node_path_.join)(this.#folder, `file-${++this.#files}`);
        (0,external_node_fs_.writeFileSync)(path, content, { mode: 0o600 });
        return path;
    }
    #run(...args) {
        const whenMissing = 'The chart input needs helm, which is not installed. Add the step azure/setup-helm, or see https://helm.sh/docs/intro/install/.';
        return (0,system_program/* runProgram */.m)('helm', args, { env: this.#env, signal: this.#signal, whenMissing });
    }
    #runOther(program, ...args) {
        return (0,system_program/* runProgram */.m)(program, args, {
            env: this.#env,
            signal: this.#signal,
            whenMissing: `A packaged chart needs ${program}, which is not installed.`
        });
    }
}

;// CONCATENATED MODULE: ./src/sources/chart.ts
var __addDisposableResource = (undefined && undefined.__addDisposableResource) || function (env, value, async) {
    if (value !== null && value !== void 0) {
        if (typeof value !== "object" && typeof value !== "function") throw new TypeError("Object expected.");
        var dispose, inner;
        if (async) {
            if (!Symbol.asyncDispose) throw new TypeError("Symbol.asyncDispose is not defined.");
            dispose = value[Symbol.asyncDispose];
        }
        if (dispose === void 0) {
            if (!Symbol.dispose) throw new TypeError("Symbol.dispose is not defined.");
            dispose = value[Symbol.dispose];
            if (async) inner = dispose;
        }
        if (typeof dispose !== "function") throw new TypeError("Object not disposable.");
        if (inner) dispose = function() { try { inner.call(this); } catch (e) { return Promise.reject(e); } };
        env.stack.push({ value: value, dispose: dispose, async: async });
    }
    else if (async) {
        env.stack.push({ async: true });
    }
    return value;
};
var __disposeResources = (undefined && undefined.__disposeResources) || (function (SuppressedError) {
    return function (env) {
        function fail(e) {
            env.error = env.hasError ? new SuppressedError(e, env.error, "An error was suppressed during disposal.") : e;
            env.hasError = true;
        }
        var r, s = 0;
        function next() {
            while (r = env.stack.pop()) {
                try {
                    if (!r.async && s === 1) return s = 0, env.stack.push(r), Promise.resolve().then(next);
                    if (r.dispose) {
                        var result = r.dispose.call(r.value);
                        if (r.async) return s |= 2, Promise.resolve(result).then(next, function(e) { fail(e); return next(); });
                    }
                    else s |= 1;
                }
                catch (e) {
                    fail(e);
                }
            }
            if (s === 1) return env.hasError ? Promise.reject(env.error) : Promise.resolve();
            if (env.hasError) throw env.error;
        }
        return next();
    };
})(typeof SuppressedError === "function" ? SuppressedError : function (error, suppressed, message) {
    var e = new Error(message);
    return e.name = "SuppressedError", e.error = error, e.suppressed = suppressed, e;
});












/** Where a secret ends up is known only after rendering, and is checked then. */
const inValues = { ...references/* plainText */.wh, secret: () => undefined };
/** Secrets in which every missing one has a recognisable stand-in. */
class StandIns extends Map {
    standIn = `kr${(0,external_node_crypto_.randomBytes)(12).toString('hex')}`;
    get(name) {
        return super.get(name) || this.standIn;
    }
}
function readValues({ settings, reading, budget }, variables) {
    const problems = [];
    const documents = settings.values.flatMap((file) => (0,problem/* collect */.Fo)(problems, () => (0,yaml/* readYaml */.gM)((0,sources_files/* readTextFile */.Gu)(file, budget), file, reading)) ?? []);
    const files = documents.map(({ value, origin }) => {
        if (!(0,object/* isFields */.Ce)(value))
            problems.push((0,problem/* problemAt */.l4)(origin, 'A values file must be a mapping. Check its indentation.'));
        return (0,problem/* collect */.Fo)(problems, () => (0,references/* substitute */.V2)(value, origin, variables, inValues));
    });
    const secrets = [...variables.secrets.values()].filter(Boolean);
    const set = settings.set.map(([key, text]) => {
        const value = String((0,problem/* collect */.Fo)(problems, () => (0,references/* substitute */.V2)(text, undefined, variables, inValues)));
        return { key, value, isSecret: /\$\{(secrets|dockerconfig)/.test(text) || secrets.includes(value) };
    });
    (0,problem/* refuseIfAny */.Yb)(problems);
    return { files, set };
}
/** The objects in which one of these values stands outside a Secret's data. */
function exposing(manifests, secrets) {
    const forms = secrets.filter(Boolean).flatMap((value) => [(0,model_json/* toJson */.aB)(value).slice(1, -1), (0,model_json/* toBase64 */.nk)(value)]);
    return manifests.filter(({ object }) => {
        const json = (0,model_json/* toJson */.aB)((0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.secret) ? object.metadata : object);
        return object.metadata.name !== aboutChart && forms.some((form) => json.includes(form));
    });
}
/** As in Helm, what stands in `crds/` is installed once and never changed: other releases may share it. */
function withCrdMode(manifest) {
    const isInCrds = /^[^/]+(\/charts\/[^/]+)*\/crds\//.test(manifest.origin.file);
    const isTemplate = /^[^/]+(\/charts\/[^/]+)*\/templates\//.test(manifest.origin.file);
    const isPlain = [tags/* Annotation */.YH.hook, `${tags/* prefix */.Pl}mode`].every((name) => (0,object/* annotationOf */.lW)(manifest.object, name) === undefined);
    if (!isPlain || !(isInCrds || (!isTemplate && (0,kinds/* isKind */.VF)(manifest.object, kinds/* Kind */.b8.definition))))
        return manifest;
    return { ...manifest, object: (0,object/* withMetadata */.Uz)(manifest.object, { annotations: { [`${tags/* prefix */.Pl}mode`]: 'create-only' } }) };
}
async function renderChart(name, context) {
    const env_1 = { stack: [], error: void 0, hasError: false };
    try {
        const { settings, variables, target, reading, budget } = context;
        const secrets = variables.allowsMissingSecrets ? new StandIns(variables.secrets) : variables.secrets;
        const values = readValues(context, { ...variables, secrets });
        const helm = __addDisposableResource(env_1, new Helm(context.env, context.signal), false);
        const folder = await helm.fetch({ chart: name, repo: settings.chartRepo, version: settings.chartVersion });
        const render = async (given) => {
            const text = await helm.render(folder, given, target);
            budget.spend(text.length, name);
            return (0,documents/* readManifests */.PX)({ file: name, text, kind: 'chart' }, reading) ?? [];
        };
        const rendered = await render(values);
        // A password such as "postgres" also stands in image names. A render with stand-ins tells a leak from such a match.
        const suspects = exposing(rendered, [...secrets.values(), ...(secrets instanceof StandIns ? [secrets.standIn] : [])]);
        if (suspects.length > 0) {
            const standIns = new StandIns();
            const leaks = await render(readValues(context, { ...variables, secrets: standIns })).then((again) => exposing(again, [standIns.standIn]), () => suspects);
            const advice = "A secret's value may only go into a Secret. Use the chart's option for an existing Secret.";
            (0,problem/* refuseIfAny */.Yb)(leaks.map(({ object, origin }) => (0,problem/* problemAt */.l4)(origin, `The chart puts a secret into ${object.kind}/${object.metadata.name}. ${advice}`)));
        }
        const about = rendered.find(({ object }) => object.metadata.name === aboutChart);
        const field = (key) => (0,field_path/* textAt */.$6)(about?.object, 'data', key) ?? '';
        return {
            manifests: rendered.filter((manifest) => manifest !== about).map(withCrdMode),
            about: { name: field('name'), version: field('version'), appVersion: field('appVersion') || undefined },
            notes: field('notes').trim(),
            values
        };
    }
    catch (e_1) {
        env_1.error = e_1;
        env_1.hasError = true;
    }
    finally {
        __disposeResources(env_1);
    }
}


/***/ })

};
