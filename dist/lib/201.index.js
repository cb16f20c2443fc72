export const id = 201;
export const ids = [201];
export const modules = {

/***/ 8409:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  runMainStep: () => (/* binding */ runMainStep),
  runPostStep: () => (/* binding */ runPostStep)
});

// EXTERNAL MODULE: ./src/model/outcome.ts
var model_outcome = __webpack_require__(5093);
// EXTERNAL MODULE: ./src/release/lock.ts
var release_lock = __webpack_require__(4722);
// EXTERNAL MODULE: ./src/release/store.ts
var store = __webpack_require__(6556);
// EXTERNAL MODULE: ./src/rollout/ledger.ts
var ledger = __webpack_require__(3600);
// EXTERNAL MODULE: ./src/commands/lifecycle/tenure.ts
var lifecycle_tenure = __webpack_require__(8322);
// EXTERNAL MODULE: ./src/commands/lifecycle/undo.ts + 1 modules
var undo = __webpack_require__(7209);
;// CONCATENATED MODULE: ./src/commands/recover.ts






/** For the post step: closes the revision that a cancelled or killed step held, and does the undo that it was asked for. */
async function recover(session, holder) {
    const cancelled = (0,model_outcome/* resultOf */.Bg)('failed', { problems: [{ message: 'The run was cancelled.' }] });
    const history = holder ? await (0,store/* readHistory */.Lu)(session) : [];
    const record = history.at(-1);
    const lock = record && (0,release_lock/* lockState */.HE)(record.secret)?.holder === holder ? await release_lock/* Lock */.c_.resume(session, record) : undefined;
    if (!record || !lock)
        return holder ? { ...cancelled, remarks: ['The release has moved on since, so nothing was undone.'] } : cancelled;
    const tenure = { lock, ledger: new ledger/* Ledger */.O(session, record), earlier: history.slice(0, -1) };
    if (record.status === 'deployed' || record.status === 'uninstalled') {
        await (0,lifecycle_tenure/* closeRevision */.O9)(session, tenure);
        return (0,model_outcome/* resultOf */.Bg)(record.status, {
            revision: record.number,
            remarks: ['The run was cancelled after this had succeeded.']
        });
    }
    tenure.ledger.fail('Failed: The run was cancelled.');
    return (0,undo/* undoAndClose */.gv)(session, tenure, { ...cancelled, revision: record.number });
}

// EXTERNAL MODULE: ./src/commands/run-command.ts + 31 modules
var run_command = __webpack_require__(7799);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/settings/read-settings.ts
var read_settings = __webpack_require__(775);
// EXTERNAL MODULE: ./src/system/process.ts
var system_process = __webpack_require__(7848);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
;// CONCATENATED MODULE: ./src/github/context.ts


function pullRequestIn(payload) {
    const own = (0,field_path/* valueAt */.fK)(payload, 'pull_request');
    const commented = (0,field_path/* valueAt */.fK)(payload, 'issue', 'pull_request') ? (0,field_path/* valueAt */.fK)(payload, 'issue') : undefined;
    const number = Number((0,field_path/* valueAt */.fK)(own ?? commented, 'number') ?? (own && (0,field_path/* valueAt */.fK)(payload, 'number')));
    if (!number)
        return undefined;
    const [head, base] = ['head', 'base'].map((side) => (0,field_path/* textAt */.$6)(own, side, 'repo', 'full_name'));
    // A fork that has been deleted leaves null.
    const isFork = (0,field_path/* valueAt */.fK)(own, 'head', 'repo') === null ||
        (head !== undefined && head !== (base ?? (0,field_path/* textAt */.$6)(payload, 'repository', 'full_name') ?? head));
    return {
        number,
        isFork,
        isClosed: own !== undefined && ((0,field_path/* textAt */.$6)(payload, 'action') === 'closed' || (0,field_path/* textAt */.$6)(own, 'state') === 'closed')
    };
}
function readContext(env) {
    const { GITHUB_EVENT_PATH: eventPath, GITHUB_REPOSITORY: repository, GITHUB_RUN_ID: runId } = env;
    const payload = eventPath && (0,external_node_fs_.existsSync)(eventPath) ? JSON.parse((0,external_node_fs_.readFileSync)(eventPath, 'utf8')) : {};
    const server = env.GITHUB_SERVER_URL || 'https://github.com';
    return {
        event: env.GITHUB_EVENT_NAME,
        pullRequest: pullRequestIn(payload),
        apiUrl: env.GITHUB_API_URL || 'https://api.github.com',
        run: {
            // GITHUB_SHA is a merge commit there, which nobody would recognise.
            commit: (0,field_path/* textAt */.$6)(payload, 'pull_request', 'head', 'sha') ?? (env.GITHUB_SHA || undefined),
            repository: repository || undefined,
            // Run numbers count within a workflow file, whose display name need not be unique.
            workflow: /[^/]+(?=@)/.exec(env.GITHUB_WORKFLOW_REF ?? '')?.[0] ?? (env.GITHUB_WORKFLOW || undefined),
            number: Number(env.GITHUB_RUN_NUMBER) || undefined,
            attempt: Number(env.GITHUB_RUN_ATTEMPT) || undefined,
            url: repository && runId ? `${server}/${repository}/actions/runs/${runId}` : undefined,
            actor: env.GITHUB_ACTOR || undefined
        }
    };
}
/** Every input that the step was given, known or not. */
function givenInputs(env) {
    const given = Object.entries(env).filter(([name]) => name.startsWith('INPUT_'));
    return new Map(given.map(([name, value]) => [name.slice('INPUT_'.length).toLowerCase(), value ?? '']));
}

// EXTERNAL MODULE: ./src/preview/names.ts
var names = __webpack_require__(9144);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
;// CONCATENATED MODULE: ./src/report/markdown-text.ts

// Users' text stays text: no formatting, HTML, mention or link to an issue comes out of it.
const longestRun = (text) => (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
function prose(text) {
    return (0,wording/* splitLines */.uz)(text)
        .join(' ')
        .replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)
        .replace(/[\\`*_[\]|~$]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&')
        .replace(/@|(?<!&)#|:(?=\/\/|[a-z_+-]+:)/g, '$&&#8203;');
}
function code(text) {
    const line = (0,wording/* splitLines */.uz)(text).join(' ').replaceAll('|', '¦');
    const ticks = '`'.repeat(longestRun(line) + 1);
    return line.includes('`') ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}
function fenced(text, language = 'text') {
    const fence = '`'.repeat(Math.max(3, longestRun(text) + 1));
    return `${fence}${language}\n${text}\n${fence}`;
}
/** Anything but a web address is shown as code. */
function markdown_text_link(label, address) {
    const url = URL.parse(address);
    if (!url || !/^https?:$/.test(url.protocol))
        return code(address);
    return `[${label}](${url.href.replace(/[()|]/g, (character) => `%${character.charCodeAt(0).toString(16)}`)})`;
}
function folded(summary, body, isOpen = false) {
    return `<details${isOpen ? ' open' : ''}><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}
function htmlCode(text) {
    return `<code>${text.replace(/[&<>\r\n]/g, (character) => `&#${character.charCodeAt(0)};`)}</code>`;
}
function table(header, rows) {
    return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

// EXTERNAL MODULE: ./src/report/overview.ts
var overview = __webpack_require__(4707);
// EXTERNAL MODULE: ./src/report/text.ts
var report_text = __webpack_require__(5655);
;// CONCATENATED MODULE: ./src/report/markdown.ts






const moods = { good: '✅', bad: '❌', plan: '📋', removed: '🧹', neutral: 'ℹ️' };
const icons = {
    delete: '🔴',
    replace: '🟠',
    restart: '🔄',
    run: '▶️',
    create: '🟢',
    update: '🔵',
    keep: '📌'
};
const most = { rowsInSight: 15, rows: 200, problems: 30, block: 12_000 };
function firstLine(icon, words, release, facts, commit) {
    return `${icon} **${words}** ${[release && code(release), ...facts, commit && prose(commit.slice(0, 7))].filter(Boolean).join(' · ')}`;
}
function runningMarkdown(words, release, revision, commit, runUrl) {
    return [firstLine('⏳', words, release, [`revision ${revision}`], commit), runUrl && markdown_text_link('Follow the run', runUrl)]
        .filter(Boolean)
        .join('\n\n');
}
function problemList(problems, mark) {
    const lines = problems
        .slice(0, most.problems)
        .map(({ message, place }) => `- ${mark}${place ? `${code((0,problem/* formatPlace */.dE)(place))} ` : ''}${prose((0,wording/* shorten */.ml)(message, 1500))}`);
    if (problems.length > most.problems)
        lines.push(`- and ${problems.length - most.problems} more, in the run's log`);
    return lines.length > 0 ? [lines.join('\n')] : [];
}
function changeTable(rows, outcome) {
    const cells = rows.slice(0, most.rows).map(({ effect, word, resource }) => {
        const state = ['failed', 'pending', 'terminating'].includes(resource.state) ? [`**${resource.state}**`] : [];
        const details = resource.details.map((detail) => prose((0,wording/* shorten */.ml)(detail, 300)));
        return [
            `${icons[effect]}&nbsp;${word}`,
            code((0,identity/* displayName */.QC)(resource, outcome.release)),
            [...state, ...details].join('; ')
        ];
    });
    const columns = cells.some(([, , details]) => details) ? 3 : 2;
    const tableOf = (part) => table(['Change', 'Object', 'Note'].slice(0, columns), part.map((row) => row.slice(0, columns)));
    const [inSight, rest] = [cells.slice(0, most.rowsInSight), cells.slice(most.rowsInSight)];
    const unlisted = rows.length > most.rows ? `\n\nThe run's log lists the other ${rows.length - most.rows}.` : '';
    return [
        ...(inSight.length > 0 ? [tableOf(inSight)] : []),
        ...(rest.length > 0 ? [folded((0,wording/* count */.U9)(rows.length - inSight.length, 'more change'), tableOf(rest) + unlisted)] : [])
    ];
}
function historyTable({ history }) {
    if (!history?.length)
        return [];
    const rows = history.map((row) => [
        String(row.revision),
        ...[row.status, row.deployedAt.replace(/\.\d+/, ''), row.commit.slice(0, 7), row.description].map(prose)
    ]);
    return [table(['Revision', 'Status', 'Deployed at', 'Commit', 'Description'], rows)];
}
/** In order of importance, which is also the order in which they are kept when space runs out. */
function blocksOf(outcome, { withLogs }) {
    const { url, notes, release, resources, command } = outcome;
    const rows = (0,overview/* changeRows */.QP)(outcome);
    const totals = command === 'status' ? '' : (0,overview/* tally */.N4)(outcome);
    const unchanged = resources
        .filter(({ change, state }) => change === 'unchanged' && state !== 'skipped')
        .map((one) => (0,identity/* displayName */.QC)(one, release));
    return [
        ...(url && outcome.succeeded ? [`🔗 ${markdown_text_link(prose(url), url)}`] : []),
        ...problemList(outcome.problems, ''),
        ...outcome.failures.map((failure) => fenced((0,wording/* shorten */.ml)((0,report_text/* failureLines */.w7)(failure, withLogs).join('\n'), most.block))),
        ...outcome.remarks.map((remark) => prose((0,wording/* shorten */.ml)(remark, 1500))),
        ...problemList(outcome.warnings, '⚠️ '),
        ...historyTable(outcome),
        ...(rows.length > 0 ? [`**${totals}**`] : []),
        ...changeTable(rows, outcome),
        ...(notes ? [folded('Notes', fenced((0,wording/* shorten */.ml)(notes, most.block)), true)] : []),
        ...rows.flatMap(({ resource }) => resource.diff
            ? folded(`Diff of ${htmlCode((0,identity/* displayName */.QC)(resource, release))}`, fenced((0,wording/* shorten */.ml)(resource.diff, most.block), 'diff'))
            : []),
        ...(unchanged.length > 0
            ? [folded((0,wording/* count */.U9)(unchanged.length, 'unchanged object'), fenced((0,wording/* shorten */.ml)(unchanged.join('\n'), most.block)))]
            : [])
    ];
}
/** The comment and the job summary. Whole blocks are dropped to fit, so the verdict and the markup always survive. */
function reportMarkdown(outcome, page) {
    const { mood, words } = (0,overview/* verdictOf */.Vj)(outcome);
    const { release, planDigest, commit, failures } = outcome;
    const hidesLogs = !page.withLogs && failures.some(({ explanations }) => explanations.some(({ logs }) => logs));
    const footer = [
        release.namespace && outcome.command !== 'sweep' && `Namespace ${code(release.namespace)}`,
        planDigest && `plan ${code(planDigest)}`,
        page.runUrl && markdown_text_link(hidesLogs ? 'the run has the log lines' : 'view the run', page.runUrl)
    ].filter(Boolean);
    const kept = [firstLine(moods[mood], words, release.name, (0,overview/* factsOf */.xS)(outcome), commit)];
    let room = page.limit - 2000;
    let isCut = false;
    for (const block of blocksOf(outcome, page)) {
        const size = Buffer.byteLength(block) + 2;
        if (size > room)
            isCut = true;
        else {
            kept.push(block);
            room -= size;
        }
    }
    if (isCut)
        kept.push("_Some of this did not fit. The run's log has all of it._");
    return [...kept, ...(footer.length > 0 ? [`<sub>${footer.join(' · ')}</sub>`] : [])].join('\n\n');
}

// EXTERNAL MODULE: ./node_modules/p-retry/index.js + 1 modules
var p_retry = __webpack_require__(4995);
// EXTERNAL MODULE: ./src/system/signals.ts + 1 modules
var signals = __webpack_require__(6018);
;// CONCATENATED MODULE: ./src/github/api.ts



const statusOf = (error) => Number((0,field_path/* valueAt */.fK)(error, 'status') ?? 500);
/** How long GitHub asks us to wait; undefined for a refusal that waiting does not mend. */
function delayFor(error) {
    const status = statusOf(error);
    const header = (name) => (0,field_path/* textAt */.$6)(error, 'response', 'headers', name);
    if (status !== 403 && status !== 429)
        return status >= 500 ? 0 : undefined;
    if (header('retry-after'))
        return Number(header('retry-after')) * 1000;
    if (header('x-ratelimit-remaining') === '0')
        return Math.max(0, Number(header('x-ratelimit-reset')) * 1000 - Date.now());
    return status === 429 || /rate limit/i.test(error.message) ? 5000 : undefined;
}
const longestDelayMs = 60_000;
/** GitHub's REST API with retries, which @actions/github lacks. */
class GitHubApi {
    #repository;
    #cancel;
    #connect;
    #rest;
    constructor(token, apiUrl, repository, cancel) {
        const [owner = '', repo = ''] = repository.split('/');
        this.#repository = { owner, repo };
        // A cancelled step has a few seconds left to say so; the post step does the rest.
        this.#cancel = (0,signals/* delayed */.Nw)(cancel, 6500);
        // Loaded on first use, so that a run without GitHub work starts sooner.
        this.#connect = async () => (await __webpack_require__.e(/* import() */ 413).then(__webpack_require__.bind(__webpack_require__, 2413))).getOctokit(token, { baseUrl: apiUrl, log: silent }).rest;
    }
    /** `work` may be repeated whole, so work that creates something must first look for it. */
    async call(work) {
        const rest = await (this.#rest ??= this.#connect());
        const attempt = () => work(rest, {
            ...this.#repository,
            request: { signal: (0,signals/* timeLimited */.gI)(15_000, 'GitHub did not answer.', this.#cancel) }
        });
        return (0,p_retry/* default */.Ay)(attempt, {
            retries: 3,
            minTimeout: 400,
            signal: this.#cancel,
            shouldRetry: async ({ error }) => {
                const delay = delayFor(error);
                if (delay === undefined || !(delay <= longestDelayMs))
                    return false;
                await (0,signals/* pause */.v7)(delay, this.#cancel);
                return true;
            }
        });
    }
}
const ignore = () => undefined;
const silent = { debug: ignore, info: ignore, warn: ignore, error: ignore };

;// CONCATENATED MODULE: ./src/github/comment.ts

/** A comment holds 65,536 characters. */
const commentLimit = 62_000;
const markerOf = ({ release, cluster }) => `<!-- kube-release ${release.name} ${release.namespace || '?'} ${cluster ?? '?'} -->`;
/** The marker must come first: in a quotation it stands behind a `>`. */
function isFor({ release, cluster }, body) {
    const [, name, namespace, place] = /^<!-- kube-release (\S+) (\S+) (\S+) -->/.exec(body ?? '') ?? [];
    const agrees = (theirs, ours) => theirs === '?' || !ours || theirs === ours;
    return name === release.name && agrees(namespace, release.namespace) && agrees(place, cluster);
}
async function findOwn(rest, common, pullRequest, key) {
    let login;
    for (let page = 1;; page++) {
        const { data, headers } = await rest.issues.listComments({
            ...common,
            issue_number: pullRequest,
            per_page: 100,
            page
        });
        for (const { id, user } of data.filter(({ body }) => isFor(key, body))) {
            if (user?.type === 'Bot')
                return id;
            // A person's comment is ours only with that person's token. The workflow's token cannot ask who it is.
            login ??= await rest.users.getAuthenticated({ request: common.request }).then(({ data: self }) => self.login, () => '');
            if (user?.login === login)
                return id;
        }
        if (data.length < 100 && !headers.link?.includes('rel="next"'))
            return undefined;
    }
}
/** One release's comment on one pull request. */
class Comment {
    #api;
    #pullRequest;
    #key;
    #id;
    constructor(api, pullRequest, key) {
        this.#api = api;
        this.#pullRequest = pullRequest;
        this.#key = key;
    }
    write(markdown, only) {
        const body = `${markerOf(this.#key)}\n${markdown}`;
        return this.#api.call(async (rest, common) => {
            this.#id ??= await findOwn(rest, common, this.#pullRequest, this.#key);
            if (only === (this.#id ? 'if-absent' : 'if-present'))
                return;
            if (this.#id) {
                try {
                    await rest.issues.updateComment({ ...common, comment_id: this.#id, body });
                    return;
                }
                catch (error) {
                    // Someone deleted it meanwhile.
                    if (statusOf(error) !== 404)
                        throw error;
                    this.#id = undefined;
                }
            }
            this.#id = (await rest.issues.createComment({ ...common, issue_number: this.#pullRequest, body })).data.id;
        });
    }
}

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
;// CONCATENATED MODULE: ./src/github/deployments.ts



function createDeployment(api, { environment, release, isPreview }, commit) {
    const payload = { release, request: (0,external_node_crypto_.randomUUID)() };
    let isRepeat = false;
    return api.call(async (rest, common) => {
        // The first attempt may have arrived although its answer did not.
        const earlier = isRepeat ? (await rest.repos.listDeployments({ ...common, environment })).data : [];
        const own = earlier.find((one) => (0,field_path/* textAt */.$6)(one.payload, 'request') === payload.request);
        if (own)
            return own.id;
        isRepeat = true;
        // By default GitHub would merge the default branch in, and wait for this very run's checks.
        const options = { auto_merge: false, required_contexts: [], transient_environment: isPreview };
        const { data } = await rest.repos.createDeployment({ ...common, ...options, ref: commit, environment, payload });
        if (!('id' in data))
            throw Object.assign(new Error(data.message), { status: 409 });
        return data.id;
    });
}
async function setDeploymentStatus(api, stage, id, { state, description, url }) {
    const links = { log_url: stage.runUrl, environment_url: /^https?:\/\//.test(url ?? '') ? url : undefined };
    await api.call((rest, common) => 
    // GitHub's own deactivation would also hit other releases in the environment.
    rest.repos.createDeploymentStatus({
        ...common,
        ...links,
        deployment_id: id,
        state,
        description: (0,wording/* shorten */.ml)(description, 140),
        auto_inactive: false
    }));
}
/** Marks the release's deployments inactive, newest first, up to the first that already is. */
async function deactivate(api, stage, before = Infinity) {
    const { data } = await api.call((rest, common) => rest.repos.listDeployments({ ...common, environment: stage.environment, per_page: 100 }));
    const own = data
        .filter(({ id, payload }) => id < before && (0,field_path/* textAt */.$6)(payload, 'release') === stage.release)
        .sort((a, b) => b.id - a.id);
    for (const { id } of own) {
        const statuses = await api.call((rest, common) => rest.repos.listDeploymentStatuses({ ...common, deployment_id: id, per_page: 1 }));
        if (statuses.data[0]?.state === 'inactive')
            return;
        await setDeploymentStatus(api, stage, id, {
            state: 'inactive',
            description: before === Infinity ? 'Removed' : 'Superseded'
        });
    }
}

;// CONCATENATED MODULE: ./src/github/pull-requests.ts
async function pullRequestState(api, number) {
    const { data } = await api.call((rest, common) => rest.pulls.get({ ...common, pull_number: number }));
    return data.state === 'open' || data.state === 'closed' ? data.state : undefined;
}
/** An open one first; on the default branch, the one that was merged. */
async function pullRequestOfCommit(api, commit) {
    const { data } = await api.call((rest, common) => rest.repos.listPullRequestsAssociatedWithCommit({ ...common, commit_sha: commit }));
    const found = data.find((one) => one.merge_commit_sha === commit && one.merged_at) ??
        data.find(({ state }) => state === 'open') ??
        data[0];
    return found && { number: found.number, isClosed: false, isFork: false };
}

// EXTERNAL MODULE: ./node_modules/@actions/core/lib/core.js + 14 modules
var core = __webpack_require__(6421);
// EXTERNAL MODULE: ./src/model/json.ts
var json = __webpack_require__(7979);
// EXTERNAL MODULE: ./src/model/limits.ts
var limits = __webpack_require__(817);
// EXTERNAL MODULE: ./src/report/outputs.ts
var outputs = __webpack_require__(5468);
;// CONCATENATED MODULE: ./src/github/runner.ts










/** The runner shows this many annotations of a kind for a step. */
const mostAnnotations = 10;
/** A job's outputs may take 1 MB together, counted as UTF-16. */
const longestOutput = 400_000;
/** The runner obeys `::command` at the start of a line, which a carriage return also begins, and `##[command]` anywhere. */
function inert(text) {
    return (0,wording/* splitLines */.uz)(text)
        .map((line) => line.replaceAll('##[', '## [').replace(/^([\s\u0085]*):(?=:)/, '$1: '))
        .join('\n');
}
function annotationAt(place) {
    return place && !place.file.includes('://') ? { file: inert(place.file), startLine: place.line } : {};
}
const warned = new Set();
function warning(problem) {
    const text = (0,report_text/* problemText */.fI)(problem);
    if (!warned.has(text))
        core/* warning */.$e(inert(text), annotationAt(problem.place));
    warned.add(text);
}
function showProgress(progress) {
    if (progress.type === 'warning')
        return warning(progress.problem);
    if (progress.type === 'notice')
        return core/* notice */.lm(inert(progress.text));
    const text = (0,report_text/* progressText */.l_)(progress);
    if (text !== undefined)
        core/* info */.pq(inert(text));
}
function showOutcome(outcome, runUrl) {
    core/* info */.pq(inert(['', ...(0,report_text/* reportLines */.QS)(outcome)].join('\n')));
    const errors = [
        ...outcome.failures.map(({ headline, place, explanations }) => ({
            message: [`${headline}.`, ...explanations.map(({ text }) => text)].join(' '),
            place
        })),
        ...outcome.problems
    ];
    if (!outcome.succeeded && errors.length === 0)
        errors.push({ message: (0,overview/* verdictOf */.Vj)(outcome).words });
    for (const { message, place } of errors.slice(0, mostAnnotations))
        core/* error */.z3(inert(message), annotationAt(place));
    const summaryFile = process.env.GITHUB_STEP_SUMMARY;
    if (summaryFile)
        (0,external_node_fs_.appendFileSync)(summaryFile, `${reportMarkdown(outcome, { limit: limits/* MiB */.l - 50_000, withLogs: true, runUrl })}\n`);
}
function setOutputs(outcome) {
    const values = (0,outputs/* outputValues */.u)(outcome, (0,system_process/* saveManifest */.tg)(outcome.manifest, process.env.RUNNER_TEMP || undefined));
    if ((0,json/* toJson */.aB)(values.resources).length > longestOutput) {
        const changed = outcome.resources.filter(({ change }) => change !== 'unchanged').slice(0, 1000);
        values.resources = (0,outputs/* outputValues */.u)({ ...outcome, resources: changed }).resources;
        warning({
            message: 'The resources output would pass the size that GitHub allows, so it lists only the first 1000 changed objects.'
        });
    }
    for (const [name, value] of Object.entries(values))
        core/* setOutput */.uH(name, typeof value === 'string' ? value : ((0,json/* toJson */.aB)(value) ?? ''));
}
const remember = (name, value) => core/* saveState */.LZ(name, value);
const recall = (name) => core/* getState */.Gu(name);

;// CONCATENATED MODULE: ./src/github/herald.ts









/** Tells GitHub about a run: the comment and the Deployment. No failure here changes the run's result. */
class Herald {
    #settings;
    #context;
    #api;
    #pullRequest;
    #key;
    #comment;
    #deployment = Number(recall('deployment')) || undefined;
    #announcing;
    constructor(settings, context, cancel) {
        const { githubToken } = settings;
        const { repository } = context.run;
        this.#settings = settings;
        this.#context = context;
        this.#api = githubToken && repository ? new GitHubApi(githubToken, context.apiUrl, repository, cancel) : undefined;
    }
    findPullRequest() {
        const { pullRequest: own, run } = this.#context;
        const number = this.#settings.pullRequest ?? own?.number;
        if (number)
            return Promise.resolve(number === own?.number ? own : { number, isClosed: false, isFork: false });
        this.#pullRequest ??= this.#try("The commit's pull request could not be found", 'pull-requests: read', async (api) => (run.commit ? pullRequestOfCommit(api, run.commit) : undefined));
        return this.#pullRequest;
    }
    askState(number) {
        return this.#try(`The state of pull request ${number} could not be read`, 'pull-requests: read', (api) => pullRequestState(api, number));
    }
    hear(progress) {
        if (progress.type === 'connected') {
            this.#key = progress;
            // Looked up meanwhile, so that the end need not wait for it.
            if (this.#comments)
                void this.findPullRequest();
        }
        // Only once the lock is held: before that, the comment is still the running deploy's.
        if (progress.type === 'locked')
            this.#announcing ??= this.#announce(progress.revision);
    }
    async conclude(outcome) {
        await this.#announcing;
        if (outcome.swept)
            return this.#concludeSweep(outcome);
        this.#key ??= { release: outcome.release };
        // A skipped run leaves the word to the run that it gave way to.
        const only = outcome.status === 'skipped' && !this.#announcing ? 'if-absent' : undefined;
        await Promise.all([this.#writeComment(this.#markdown(outcome), only), this.#recordEnd(outcome)]);
    }
    get #comments() {
        return this.#settings.comment !== 'false' && !['status', 'sweep'].includes(this.#settings.command);
    }
    #markdown(outcome) {
        return reportMarkdown(outcome, {
            limit: commentLimit,
            withLogs: this.#settings.comment === 'with-logs',
            runUrl: this.#context.run.url
        });
    }
    async #isTeardown() {
        return (this.#settings.command === 'uninstall' ||
            (this.#settings.preview && (await this.findPullRequest())?.isClosed === true));
    }
    async #announce(revision) {
        const { commit, url } = this.#context.run;
        const isTeardown = await this.#isTeardown();
        const words = isTeardown ? 'Removing' : this.#settings.command === 'rollback' ? 'Rolling back' : 'Deploying';
        await Promise.all([
            this.#writeComment(runningMarkdown(words, this.#key?.release.name ?? '', revision, commit, url)),
            isTeardown ||
                this.#record(async (api, stage) => setDeploymentStatus(api, stage, await this.#ownDeployment(api, stage), {
                    state: 'in_progress',
                    description: words
                }))
        ]);
    }
    async #writeComment(markdown, only) {
        const pullRequest = this.#comments ? await this.findPullRequest() : undefined;
        const key = this.#key;
        if (!pullRequest || !key)
            return;
        await this.#try('The comment could not be posted', 'pull-requests: write', (api) => (this.#comment ??= new Comment(api, pullRequest.number, key)).write(markdown, only));
    }
    async #recordEnd(outcome) {
        const { status, succeeded, url, revision } = outcome;
        if (status === 'uninstalled')
            return this.#record((api, stage) => deactivate(api, stage));
        if (!this.#deployment && (status === 'skipped' || (await this.#isTeardown())))
            return;
        await this.#record(async (api, stage) => {
            const id = await this.#ownDeployment(api, stage);
            const description = (0,overview/* verdictOf */.Vj)(outcome).words + (revision ? `, revision ${revision}` : '');
            await setDeploymentStatus(api, stage, id, { state: succeeded ? 'success' : 'failure', description, url });
            if (succeeded)
                await deactivate(api, stage, id);
        });
    }
    async #concludeSweep(outcome) {
        for (const { release, preview, result } of outcome.dryRun ? [] : (outcome.swept ?? [])) {
            const { environment, pullRequest } = preview;
            if (!result.succeeded)
                continue;
            const markdown = this.#markdown({
                ...outcome,
                ...result,
                release,
                command: 'uninstall',
                commit: undefined,
                warnings: []
            });
            const key = { release, cluster: this.#key?.cluster };
            if (this.#settings.comment !== 'false') {
                await this.#try('A comment could not be updated', 'pull-requests: write', (api) => new Comment(api, pullRequest, key).write(markdown, 'if-present'));
            }
            if (!environment)
                continue;
            const stage = { environment, release: release.name, isPreview: true, runUrl: this.#context.run.url };
            await this.#try('A Deployment could not be set inactive', 'deployments: write', (api) => deactivate(api, stage));
        }
    }
    async #ownDeployment(api, stage) {
        this.#deployment ??= await createDeployment(api, stage, this.#context.run.commit ?? '');
        remember('deployment', String(this.#deployment));
        return this.#deployment;
    }
    async #record(work) {
        const { environment, preview, dryRun, command } = this.#settings;
        if (!environment || dryRun || command === 'status' || command === 'sweep')
            return;
        const pullRequest = preview ? await this.findPullRequest() : undefined;
        if (preview && !pullRequest)
            return;
        const stage = {
            environment: pullRequest ? (0,names/* previewEnvironment */._)(environment, pullRequest.number) : environment,
            release: this.#key?.release.name ?? '',
            isPreview: preview,
            runUrl: this.#context.run.url
        };
        await this.#try('The Deployment could not be recorded', 'deployments: write', (api) => work(api, stage));
    }
    async #try(failure, permission, work) {
        try {
            return this.#api && (await work(this.#api));
        }
        catch (error) {
            const isFork = this.#context.pullRequest?.isFork && this.#context.event === 'pull_request';
            const advice = isFork ? " A fork's token is read-only." : ` The job needs the permission ${permission}.`;
            const reason = (0,problem/* messageOf */.bD)(error)
                .replaceAll(this.#settings.githubToken ?? '', '***')
                .replace(/ - https:\S+$/, '')
                .slice(0, 300);
            warning({ message: `${failure} (${reason}).${statusOf(error) === 403 ? advice : ''}` });
            return undefined;
        }
    }
}

;// CONCATENATED MODULE: ./src/github/action.ts









/** After a cancel, the runner gives the whole rest of the job five minutes. */
const longestPostStepMs = 4 * 60_000;
function prepare(settings, context) {
    const cancel = (0,system_process/* cancelOnSignals */.dJ)();
    const herald = new Herald(settings, context, cancel);
    const invocation = {
        settings,
        kubeconfig: { text: settings.kubeconfig, context: settings.context },
        run: context.run,
        event: context.event,
        findPullRequest: () => herald.findPullRequest(),
        askState: (number) => herald.askState(number),
        env: process.env,
        cancel,
        tell: (progress) => {
            if (progress.type === 'locked') {
                remember('holder', progress.holder);
                remember('stage', 'unfinished');
            }
            herald.hear(progress);
            showProgress(progress);
        }
    };
    return { herald, invocation };
}
/** Returns the exit code. */
async function runMainStep() {
    const context = readContext(process.env);
    const given = givenInputs(process.env);
    let settings;
    try {
        settings = (0,read_settings/* readSettings */.s)(given, process.env);
    }
    catch (error) {
        const outcome = (0,model_outcome/* refusedOutcome */.jV)((0,problem/* problemsOf */.GW)(error), given);
        setOutputs(outcome);
        showOutcome(outcome, context.run.url);
        return 1;
    }
    const { herald, invocation } = prepare(settings, context);
    const outcome = await (0,run_command/* runCommand */.d)(invocation);
    if (!outcome.cancelled)
        remember('stage', 'finished');
    setOutputs(outcome);
    showOutcome(outcome, context.run.url);
    await herald.conclude(outcome);
    return outcome.succeeded ? 0 : 1;
}
/** Finishes for a main step that was cancelled or killed while it held the lock. */
async function runPostStep() {
    if (recall('stage') !== 'unfinished')
        return 0;
    try {
        const context = readContext(process.env);
        const given = (0,read_settings/* readSettings */.s)(givenInputs(process.env), process.env);
        const { herald, invocation } = prepare({ ...given, timeout: Math.min(given.timeout, longestPostStepMs) }, context);
        const outcome = await (0,run_command/* runCommand */.d)(invocation, (session) => recover(session, recall('holder')));
        const cancelled = { ...outcome, cancelled: true };
        showOutcome(cancelled, context.run.url);
        await herald.conclude(cancelled);
    }
    catch (error) {
        warning({
            message: `The cancelled run could not be tidied up; the next run takes over by itself. ${(0,problem/* messageOf */.bD)(error)}`
        });
    }
    // The main step has already given the job its result.
    return 0;
}


/***/ }),

/***/ 4217:
/***/ ((module, __unused_webpack_exports, __webpack_require__) => {

// Stands in for undici in the bundle (see "paths" in tsconfig.json). @actions/core imports it for a feature that is
// not used here, and loading it takes a tenth of a run that changes nothing. This way only a request to GitHub does.
const undici = () => __webpack_require__(6752)

module.exports = {
  get ProxyAgent() {
    return undici().ProxyAgent
  },
  get fetch() {
    return undici().fetch
  },
}


/***/ })

};
