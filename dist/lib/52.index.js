export const id = 52;
export const ids = [52];
export const modules = {

/***/ 4165:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   GZ: () => (/* binding */ isDenied),
/* harmony export */   OJ: () => (/* binding */ isWebhookDown),
/* harmony export */   O_: () => (/* binding */ ignoring),
/* harmony export */   Ro: () => (/* binding */ hasStatus),
/* harmony export */   hD: () => (/* binding */ ApiError),
/* harmony export */   wX: () => (/* binding */ isBadBody)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(885);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1017);


/** The API server's refusal. */
class ApiError extends Error {
    status;
    reason;
    causes;
    retryAfterMs;
    /** `answer` is a Status object, or the text of whatever stood in the server's place. */
    constructor(status, answer, retryAfter) {
        const text = typeof answer === 'string' ? (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .shorten */ .ml)(answer.trim(), 200) : '';
        super((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(answer, 'message') ?? `The server answered ${status}${text && `: ${text}`}`);
        this.status = status;
        this.reason = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(answer, 'reason') ?? '';
        this.causes = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(answer, 'details', 'causes').map((cause) => ({
            reason: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(cause, 'reason') ?? '',
            message: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(cause, 'message') ?? '',
            field: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(cause, 'field') ?? ''
        }));
        this.retryAfterMs = Number(retryAfter) * 1000 || undefined;
    }
}
function hasStatus(error, ...statuses) {
    return error instanceof ApiError && statuses.includes(error.status);
}
/** For `.catch`: these statuses give undefined. */
function ignoring(...statuses) {
    return (error) => {
        if (hasStatus(error, ...statuses))
            return undefined;
        throw error;
    };
}
/** A mistake in an apply's body comes back as a 500, which no retry mends. */
function isBadBody(error) {
    return (hasStatus(error, 500) && /failed to create typed|failed to convert new object|error decoding/.test(error.message));
}
function isWebhookDown(error) {
    return hasStatus(error, 500) && /failed calling webhook|conversion webhook for .* failed/.test(error.message);
}
/** A Role that lacks a verb, as opposed to an admission rule, which also answers 403. */
function isDenied(error) {
    return hasStatus(error, 403) && / cannot \w+ (resource|path) /.test(error.message);
}


/***/ }),

/***/ 7144:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   XM: () => (/* binding */ pathOf),
/* harmony export */   d2: () => (/* binding */ Cluster),
/* harmony export */   qW: () => (/* binding */ versionPath)
/* harmony export */ });
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3552);
/* harmony import */ var _api_error_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4165);


const versionPath = (apiVersion) => `/${apiVersion.includes('/') ? 'apis' : 'api'}/${apiVersion}`;
function pathOf({ type, namespace, name }) {
    const scope = type.namespaced && namespace ? `/namespaces/${encodeURIComponent(namespace)}` : '';
    return `${versionPath(type.apiVersion)}${scope}/${type.plural}${name === undefined ? '' : `/${encodeURIComponent(name)}`}`;
}
const metadataOnly = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';
/** The API's verbs, on raw JSON: typed clients silently drop the fields that they do not know. */
class Cluster {
    connection;
    manner;
    constructor(connection, manner) {
        this.connection = connection;
        this.manner = manner;
    }
    with(manner) {
        return new Cluster(this.connection, { ...this.manner, ...manner });
    }
    get signal() {
        return this.manner.signal;
    }
    read(path, query, accept) {
        return this.connection.send({ ...this.manner, method: 'GET', path, query, accept });
    }
    async get(address) {
        const object = await this.read(pathOf(address)).catch((0,_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(404));
        return object === undefined ? undefined : this.#seen(object);
    }
    async list(collection, selector = {}) {
        const { apiVersion, kind } = collection.type;
        const { items, resourceVersion } = await this.#pages(collection, selector);
        // The items of a built-in list do not repeat their type.
        return { items: items.map((item) => this.#seen({ ...item, apiVersion, kind })), resourceVersion };
    }
    /** A collection without its contents; undefined where it has more than `most` objects. */
    async metadata(collection, selector, most) {
        const page = (await this.read(pathOf(collection), { ...selector, limit: most?.toString() }, metadataOnly));
        return page.metadata.continue ? undefined : (page.items ?? []).map(({ metadata }) => metadata);
    }
    apply(address, body, options) {
        const query = {
            fieldManager: options.manager ?? _model_tags_js__WEBPACK_IMPORTED_MODULE_0__/* .fieldManager */ .wM,
            force: String(options.force),
            fieldValidation: 'Strict'
        };
        return this.#write({ method: 'PATCH', path: pathOf(address), contentType: 'application/apply-patch+yaml', body, query }, options.dryRun);
    }
    create(collection, body, dryRun) {
        const path = pathOf({ type: collection.type, namespace: collection.namespace });
        return this.#write({ method: 'POST', path, body, query: { fieldManager: _model_tags_js__WEBPACK_IMPORTED_MODULE_0__/* .fieldManager */ .wM, fieldValidation: 'Strict' } }, dryRun);
    }
    /** A JSON patch where `body` is a list, else a merge patch. */
    patch(address, body, manager = 'kube-release') {
        const contentType = `application/${Array.isArray(body) ? 'json' : 'merge'}-patch+json`;
        return this.#write({ method: 'PATCH', path: pathOf(address), contentType, body, query: { fieldManager: manager } });
    }
    /**
     * Deletes this very object, never a newer one of its name.
     * Returns it where it lingers. `Foreground` makes it linger until its pods are gone.
     */
    async delete(address, uid, propagationPolicy, dryRun) {
        const body = { preconditions: { uid }, propagationPolicy, dryRun: dryRun ? ['All'] : undefined };
        const answer = await this.#write({ method: 'DELETE', path: pathOf(address), body }, dryRun).catch((0,_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(404, 409));
        return answer?.metadata.deletionTimestamp ? answer : undefined;
    }
    async #pages(collection, selector) {
        const path = pathOf({ type: collection.type, namespace: collection.namespace });
        const items = [];
        let page;
        do {
            try {
                page = (await this.read(path, { ...selector, limit: '500', continue: page?.metadata.continue }));
            }
            catch (error) {
                // The continue token has expired.
                if (page && (0,_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .hasStatus */ .Ro)(error, 410))
                    return this.#pages(collection, selector);
                throw error;
            }
            items.push(...(page.items ?? []));
        } while (page.metadata.continue);
        return { items, resourceVersion: page.metadata.resourceVersion };
    }
    async #write(request, dryRun) {
        const query = { ...request.query, dryRun: dryRun ? 'All' : undefined };
        const beforeAttempt = dryRun ? undefined : this.manner.mayWrite;
        return this.#seen(await this.connection.send({ ...this.manner, ...request, query, beforeAttempt }));
    }
    #seen(answer) {
        this.manner.onObject(answer);
        return answer;
    }
}


/***/ }),

/***/ 7200:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   T: () => (/* binding */ Discovery)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(522);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8734);
/* harmony import */ var _model_remembered_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(5871);
/* harmony import */ var _api_error_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4165);
/* harmony import */ var _cluster_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7144);
/* harmony import */ var _known_types_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8069);








const isApiVersion = (text) => /^([a-z0-9][a-z0-9.-]*\/)?[a-z0-9][a-z0-9-]*$/.test(text);
/** Asks only about the groups that a release uses, so that an unrelated API that is down goes unnoticed. */
class Discovery {
    #cluster;
    #answers = new Map();
    constructor(cluster) {
        this.#cluster = cluster;
    }
    /** The type at exactly this version. */
    async exact({ apiVersion, kind }) {
        const isWanted = (type) => type.kind === kind && type.apiVersion === apiVersion;
        return Object.values(_known_types_js__WEBPACK_IMPORTED_MODULE_4__/* .knownTypes */ .t).find(isWanted) ?? (await this.#typesOf(apiVersion)).find(isWanted);
    }
    /** The type at this version if that is served, else at another. */
    async anyVersion(id) {
        const exact = await this.exact(id);
        if (exact || !isApiVersion(id.apiVersion))
            return exact;
        for (const apiVersion of await this.#versionsOf((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .groupOf */ .F8)(id))) {
            const type = await this.exact({ apiVersion, kind: id.kind });
            if (type)
                return type;
        }
        return undefined;
    }
    async whyMissing(id) {
        const { apiVersion, kind } = id;
        if (!isApiVersion(apiVersion))
            return `"${apiVersion}" is not an apiVersion. Write it in lower case, as in v1 or apps/v1.`;
        const other = (await this.anyVersion(id)) ?? (await this.#inCommonGroup(id));
        if (other)
            return `This cluster does not serve ${kind} as ${apiVersion}. Use apiVersion ${other.apiVersion}, and check its fields.`;
        const guess = (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .didYouMean */ .au)(kind, (await this.#typesOf(apiVersion)).map((type) => type.kind));
        const advice = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isCustomResource */ .iN)(id)
            ? 'Install its CustomResourceDefinition first, or add that to the manifests.'
            : 'Kubernetes may have removed it.';
        return `This cluster has no kind ${kind} in ${apiVersion}.${guess} ${advice}`;
    }
    /** What a chart sees as `.Capabilities`. */
    async capabilities() {
        const aggregated = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,application/json';
        const [version, ...lists] = await Promise.all([
            this.#cluster.read('/version'),
            ...['/api', '/apis'].map((path) => this.#cluster.read(path, {}, aggregated))
        ]);
        const groups = lists.flatMap((list) => [...(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .listAt */ .gT)(list, 'items'), ...(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .listAt */ .gT)(list, 'groups')]);
        const apiVersions = groups.flatMap((group) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .listAt */ .gT)(group, 'versions').flatMap((served) => {
            const name = [(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(group, 'metadata', 'name') ?? (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(group, 'name'), (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(served, 'version')]
                .filter(Boolean)
                .join('/');
            return [
                name,
                ...(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .listAt */ .gT)(served, 'resources').map((resource) => `${name}/${(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(resource, 'responseKind', 'kind')}`)
            ];
        }));
        return { kubeVersion: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(version, 'gitVersion') ?? '', apiVersions };
    }
    /** For `apiVersion: v1` on a Deployment, and the like. */
    async #inCommonGroup(id) {
        if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isCustomResource */ .iN)(id))
            return undefined;
        const common = ['v1', 'apps/v1', 'batch/v1', 'networking.k8s.io/v1', 'rbac.authorization.k8s.io/v1'];
        return (await Promise.all(common.map((apiVersion) => this.exact({ apiVersion, kind: id.kind })))).find(Boolean);
    }
    async #versionsOf(group) {
        if (group === '')
            return ['v1'];
        return (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .listAt */ .gT)(await this.#ask(`/apis/${group}`), 'versions').flatMap((version) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(version, 'groupVersion') ?? []);
    }
    async #typesOf(apiVersion) {
        if (!isApiVersion(apiVersion))
            return [];
        return (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .listAt */ .gT)(await this.#ask((0,_cluster_js__WEBPACK_IMPORTED_MODULE_3__/* .versionPath */ .qW)(apiVersion)), 'resources')
            .map((resource) => ({
            apiVersion,
            kind: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(resource, 'kind') ?? '',
            plural: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(resource, 'name') ?? '',
            namespaced: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(resource, 'namespaced') === true
        }))
            .filter(({ plural }) => !plural.includes('/'));
    }
    #ask(path) {
        return (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_7__/* .remembered */ .H)(this.#answers, path, () => this.#cluster.read(path).catch((0,_api_error_js__WEBPACK_IMPORTED_MODULE_2__/* .ignoring */ .O_)(404)));
    }
}


/***/ }),

/***/ 8069:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   t: () => (/* binding */ knownTypes)
/* harmony export */ });
const inNamespace = (apiVersion, kind) => ({
    apiVersion,
    kind,
    plural: `${kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se')}s`,
    namespaced: true
});
/** Types that every cluster serves, and so need no discovery. */
const knownTypes = {
    autoscaler: inNamespace('autoscaling/v1', 'HorizontalPodAutoscaler'),
    claim: inNamespace('v1', 'PersistentVolumeClaim'),
    configMap: inNamespace('v1', 'ConfigMap'),
    cronJob: inNamespace('batch/v1', 'CronJob'),
    daemonSet: inNamespace('apps/v1', 'DaemonSet'),
    deployment: inNamespace('apps/v1', 'Deployment'),
    ingress: inNamespace('networking.k8s.io/v1', 'Ingress'),
    networkPolicy: inNamespace('networking.k8s.io/v1', 'NetworkPolicy'),
    role: inNamespace('rbac.authorization.k8s.io/v1', 'Role'),
    roleBinding: inNamespace('rbac.authorization.k8s.io/v1', 'RoleBinding'),
    serviceAccount: inNamespace('v1', 'ServiceAccount'),
    statefulSet: inNamespace('apps/v1', 'StatefulSet'),
    event: inNamespace('v1', 'Event'),
    job: inNamespace('batch/v1', 'Job'),
    namespace: { ...inNamespace('v1', 'Namespace'), namespaced: false },
    pod: inNamespace('v1', 'Pod'),
    replicaSet: inNamespace('apps/v1', 'ReplicaSet'),
    secret: inNamespace('v1', 'Secret'),
    service: inNamespace('v1', 'Service')
};


/***/ }),

/***/ 5075:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   px: () => (/* binding */ tailLog),
/* harmony export */   vi: () => (/* binding */ isMissingLog),
/* harmony export */   wO: () => (/* binding */ followLog)
/* harmony export */ });
/* harmony import */ var node_readline__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(481);
/* harmony import */ var node_readline__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_readline__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _model_limits_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(817);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(1017);
/* harmony import */ var _cluster_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7144);
/* harmony import */ var _known_types_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8069);





const logPath = ({ namespace, pod }) => `${(0,_cluster_js__WEBPACK_IMPORTED_MODULE_2__/* .pathOf */ .XM)({ type: _known_types_js__WEBPACK_IMPORTED_MODULE_3__/* .knownTypes */ .t.pod, namespace, name: pod })}/log`;
/** The kubelet sends this as if it were the log. */
const isMissingLog = (line) => /^(unable to retrieve container logs for|failed to try resolving symlinks)/.test(line);
async function tailLog(cluster, source, lines, previous) {
    const query = {
        container: source.container,
        tailLines: String(lines),
        limitBytes: String(_model_limits_js__WEBPACK_IMPORTED_MODULE_1__/* .MiB */ .l),
        previous: String(previous)
    };
    const text = (await cluster.read(logPath(source), query, '*/*'));
    const complete = Buffer.byteLength(text) < _model_limits_js__WEBPACK_IMPORTED_MODULE_1__/* .MiB */ .l ? text : text.slice(0, text.lastIndexOf('\n') + 1);
    return (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_4__/* .splitLines */ .uz)(complete.trimEnd()).filter((line) => line !== '' && !isMissingLog(line));
}
/** Whole lines only: half of a secret would pass the redactor. Ends with the container, or after `bytes`. */
async function* followLog(cluster, source, bytes) {
    const query = { container: source.container, follow: 'true' };
    const request = { method: 'GET', path: logPath(source), query, accept: '*/*', signal: cluster.signal };
    const { body } = await cluster.connection.stream(request, 3600_000);
    let received = 0;
    body.on('data', (chunk) => {
        if ((received += chunk.length) > bytes)
            body.destroy(new RangeError('The log is too long.'));
    });
    try {
        yield* (0,node_readline__WEBPACK_IMPORTED_MODULE_0__.createInterface)({ input: body, crlfDelay: Infinity });
    }
    finally {
        body.destroy();
    }
}


/***/ }),

/***/ 6276:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ic: () => (/* binding */ describeFailure),
/* harmony export */   cB: () => (/* binding */ converge),
/* harmony export */   lJ: () => (/* binding */ confirm),
/* harmony export */   nR: () => (/* binding */ pendingRemovals)
/* harmony export */ });
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_15__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(522);
/* harmony import */ var _model_outcome_js__WEBPACK_IMPORTED_MODULE_16__ = __webpack_require__(5093);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8734);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_14__ = __webpack_require__(1017);
/* harmony import */ var _plan_history_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(3547);
/* harmony import */ var _plan_hooks_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8707);
/* harmony import */ var _plan_plan_js__WEBPACK_IMPORTED_MODULE_13__ = __webpack_require__(8720);
/* harmony import */ var _plan_results_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(5001);
/* harmony import */ var _release_session_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7297);
/* harmony import */ var _release_store_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(6556);
/* harmony import */ var _rollout_job_keeper_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(877);
/* harmony import */ var _rollout_ledger_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(3600);
/* harmony import */ var _rollout_observer_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(6075);
/* harmony import */ var _rollout_removal_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(2112);
/* harmony import */ var _rollout_rollout_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(8219);
/* harmony import */ var _tenure_js__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(8322);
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

















/** A mistake in the closing text is no reason to fail a deploy that works. */
function closingTexts(session, { target }, rollout) {
    const resolve = (input, text) => {
        try {
            return text ? rollout.resolve(text) : undefined;
        }
        catch (error) {
            (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .warn */ .R8)(session, `Input ${input}: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(error)}`);
            return undefined;
        }
    };
    return { notes: resolve('notes', target.notes), url: resolve('url', target.url) ?? rollout.summary().url };
}
/** The removals of a run that deletes nothing, or has not deleted yet. */
function pendingRemovals(session, { removals, removes }) {
    const why = session.settings.prune ? 'left for the next run that waits' : 'prune is off';
    const due = removals.filter(_plan_plan_js__WEBPACK_IMPORTED_MODULE_13__/* .isRemoved */ .R);
    if (!removes && due.length > 0) {
        const names = (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_14__/* .listSome */ .XT)(due.map(({ entry }) => `${entry.kind}/${entry.name}`));
        session.tell({
            type: 'notice',
            text: `${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_14__/* .count */ .U9)(due.length, 'object')} left the manifests but not the cluster (${why}): ${names}.`
        });
    }
    return removals.flatMap((removal) => (0,_plan_results_js__WEBPACK_IMPORTED_MODULE_4__/* .removalResult */ .s)(removal, removes ? 'planned' : 'left', removes ? undefined : why));
}
/** Deletes what left the manifests, and the hooks that ask for it. What stays is a warning, never a failure. */
async function prune(session, plan, state, observer, { ledger }) {
    const entryOf = (key) => ledger.inventory.get(key) ?? [];
    const hooks = plan.steps
        .filter(({ resource }) => (0,_plan_hooks_js__WEBPACK_IMPORTED_MODULE_3__/* .isDeletedAfter */ .AX)(resource, 'succeeded'))
        .flatMap(({ resource }) => entryOf(resource.key));
    const due = plan.removes ? plan.removals.filter(_plan_plan_js__WEBPACK_IMPORTED_MODULE_13__/* .isRemoved */ .R).map(({ entry }) => entry) : [];
    const kept = plan.removes ? plan.removals.filter((removal) => !(0,_plan_plan_js__WEBPACK_IMPORTED_MODULE_13__/* .isRemoved */ .R)(removal)) : [];
    try {
        if (due.length > 0)
            session.tell({ type: 'phase', text: `Pruning ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_14__/* .count */ .U9)(due.length, 'object')}` });
        // Minutes may have passed since the plan, and an object may have changed hands.
        const surveyed = await (0,_tenure_js__WEBPACK_IMPORTED_MODULE_12__/* .surveyAgain */ .Tl)(session, state, ledger.inventory, [...due, ...hooks], { isUninstall: false });
        const decided = new Map([...kept, ...surveyed].map((removal) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_15__/* .keyOf */ .TN)(removal.entry), removal]));
        const { resources, leftovers } = await (0,_rollout_removal_js__WEBPACK_IMPORTED_MODULE_10__/* .remove */ .T)(session, observer, [...decided.values()], ledger.inventory);
        for (const { message } of leftovers)
            (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .warn */ .R8)(session, `${message}. The next run tries again.`);
        const hookKeys = new Set(hooks.map(_model_identity_js__WEBPACK_IMPORTED_MODULE_15__/* .keyOf */ .TN));
        return [
            ...resources.filter((resource) => !hookKeys.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_15__/* .keyOf */ .TN)(resource))),
            ...(plan.removes ? [] : pendingRemovals(session, plan))
        ];
    }
    catch (error) {
        (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .warn */ .R8)(session, `Pruning was left to the next run: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(error)}`);
        return plan.removals.flatMap((removal) => (0,_plan_results_js__WEBPACK_IMPORTED_MODULE_4__/* .removalResult */ .s)(removal, 'left', 'left for the next run'));
    }
}
async function deleteFailedHooks(session, state, observer, rollout, { ledger, lock }) {
    const failed = [...rollout.courses].filter(([, course]) => course.state === 'failed' && (0,_plan_hooks_js__WEBPACK_IMPORTED_MODULE_3__/* .isDeletedAfter */ .AX)(course.step.resource, 'failed'));
    if (failed.length === 0)
        return;
    const closing = (0,_tenure_js__WEBPACK_IMPORTED_MODULE_12__/* .underLock */ .yP)((0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .forClosing */ .hL)(session), lock);
    const entries = failed.flatMap(([key]) => ledger.inventory.get(key) ?? []);
    await (0,_rollout_removal_js__WEBPACK_IMPORTED_MODULE_10__/* .remove */ .T)(closing, observer, await (0,_tenure_js__WEBPACK_IMPORTED_MODULE_12__/* .surveyAgain */ .Tl)(closing, state, ledger.inventory, entries, { isUninstall: false }), ledger.inventory);
}
function describeFailure({ failures, problems }) {
    return `Failed: ${failures[0]?.headline ?? problems[0]?.message ?? 'unknown cause'}`;
}
/** Applies a plan, waits, records success and prunes. The revision stays open for the caller to undo or close. */
async function converge(outer, plan, state, tenure) {
    const env_1 = { stack: [], error: void 0, hasError: false };
    try {
        const { lock, ledger } = tenure;
        const session = (0,_tenure_js__WEBPACK_IMPORTED_MODULE_12__/* .underLock */ .yP)(outer, lock);
        const observer = __addDisposableResource(env_1, new _rollout_observer_js__WEBPACK_IMPORTED_MODULE_9__/* .Observer */ .n(session), false);
        const rollout = new _rollout_rollout_js__WEBPACK_IMPORTED_MODULE_11__/* .Rollout */ .m({ session, plan, state, observer, ledger, lock });
        const common = () => ({ revision: lock.number, ...rollout.summary() });
        try {
            if (!(await rollout.run(plan.steps))) {
                const explanation = await rollout.explain();
                await deleteFailedHooks(outer, state, observer, rollout, tenure).catch((error) => (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .warn */ .R8)(session, (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(error)));
                return (0,_model_outcome_js__WEBPACK_IMPORTED_MODULE_16__/* .resultOf */ .Bg)('failed', { ...common(), ...explanation });
            }
            const texts = closingTexts(session, plan, rollout);
            await lock.checkNotOvertaken((0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .forClosing */ .hL)(outer));
            ledger.succeed(plan, texts.notes ?? '');
            const hasMoreToDo = (plan.removes && plan.removals.some(({ action }) => action !== 'forget')) || plan.steps.some(({ resource }) => resource.directives.hook);
            await (hasMoreToDo ? lock.save(ledger.revision) : lock.release(ledger.revision));
            const result = (0,_model_outcome_js__WEBPACK_IMPORTED_MODULE_16__/* .resultOf */ .Bg)(plan.target.restores ? 'rolled-back' : 'deployed', { ...common(), ...texts });
            result.resources.push(...(await prune(session, plan, state, observer, tenure)));
            return result;
        }
        catch (error) {
            return (0,_model_outcome_js__WEBPACK_IMPORTED_MODULE_16__/* .resultOf */ .Bg)('failed', { ...common(), problems: (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .problemsOf */ .GW)(error) });
        }
    }
    catch (e_1) {
        env_1.error = e_1;
        env_1.hasError = true;
    }
    finally {
        __disposeResources(env_1);
    }
}
/** A run with nothing to change writes no revision, but green must still mean that it works. */
async function confirm(session, plan, state, current) {
    const env_2 = { stack: [], error: void 0, hasError: false };
    try {
        (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .note */ .N4)(session, `Nothing differs from revision ${current.number}.`);
        const observer = __addDisposableResource(env_2, new _rollout_observer_js__WEBPACK_IMPORTED_MODULE_9__/* .Observer */ .n(session), false);
        const rollout = new _rollout_rollout_js__WEBPACK_IMPORTED_MODULE_11__/* .Rollout */ .m({ session, plan, state, observer, ledger: new _rollout_ledger_js__WEBPACK_IMPORTED_MODULE_8__/* .Ledger */ .O(session, current) });
        const isHealthy = await rollout.run(plan.steps);
        const common = { revision: current.number, ...rollout.summary() };
        if (!isHealthy)
            return (0,_model_outcome_js__WEBPACK_IMPORTED_MODULE_16__/* .resultOf */ .Bg)('failed', { ...common, ...(await rollout.explain()) });
        // A preview's idle time counts from its last run, changed or not.
        if (session.preview ?? (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_2__/* .isLaterRun */ .K9)(session.run, current.confirmation?.run ?? current.data?.run ?? {}))
            await (0,_release_store_js__WEBPACK_IMPORTED_MODULE_6__/* .confirmRecord */ .mH)(session, current);
        for (const { step, latest } of rollout.courses.values()) {
            const isRecorded = plan.inventory.get(step.resource.key)?.job?.state === 'complete';
            if (latest && (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isKind */ .VF)(latest, _model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.job) && isRecorded && (0,_rollout_job_keeper_js__WEBPACK_IMPORTED_MODULE_7__/* .isTtlWithheld */ .K4)(step, latest))
                await (0,_rollout_job_keeper_js__WEBPACK_IMPORTED_MODULE_7__/* .restoreTtl */ .L4)(session, step, latest);
        }
        return (0,_model_outcome_js__WEBPACK_IMPORTED_MODULE_16__/* .resultOf */ .Bg)('unchanged', {
            ...common,
            ...closingTexts(session, plan, rollout),
            resources: [...common.resources, ...pendingRemovals(session, plan)]
        });
    }
    catch (e_2) {
        env_2.error = e_2;
        env_2.hasError = true;
    }
    finally {
        __disposeResources(env_2);
    }
}


/***/ }),

/***/ 8322:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   O9: () => (/* binding */ closeRevision),
/* harmony export */   Tl: () => (/* binding */ surveyAgain),
/* harmony export */   k3: () => (/* binding */ openRevision),
/* harmony export */   yP: () => (/* binding */ underLock)
/* harmony export */ });
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(8507);
/* harmony import */ var _preflight_live_state_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2281);
/* harmony import */ var _preflight_removals_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(426);
/* harmony import */ var _release_lock_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4722);
/* harmony import */ var _release_session_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7297);
/* harmony import */ var _release_store_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(6556);
/* harmony import */ var _rollout_ledger_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3600);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(8734);
/* harmony import */ var _system_signals_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(6018);









/** Undefined if another run was quicker. */
async function openRevision(session, plan, earlier, beforeLock) {
    const ledger = _rollout_ledger_js__WEBPACK_IMPORTED_MODULE_5__/* .Ledger */ .O.begin(session, plan);
    ledger.checkSize(plan);
    await beforeLock?.();
    const lock = await _release_lock_js__WEBPACK_IMPORTED_MODULE_2__/* .Lock */ .c_.take(session, earlier.at(-1), ledger.revision);
    if (lock)
        session.tell({ type: 'locked', revision: lock.number, holder: lock.holder });
    return lock && { lock, ledger, earlier };
}
/** A session whose writes stop with the lock. */
function underLock(session, lock) {
    const { signal } = (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_7__/* .scopeOf */ .Od)(session.cluster.signal, lock.lost);
    return { ...session, cluster: session.cluster.with({ signal, mayWrite: () => lock.mayWrite(signal) }) };
}
/** Stores the ledger as it stands, and lets the next run in. */
async function closeRevision(session, { lock, ledger, earlier }) {
    if (lock.lost.aborted)
        return;
    try {
        // Tidying needs no lock: it touches only older records, and a run that comes meanwhile would do the same.
        if (lock.isHeld)
            await lock.release(ledger.revision);
        await (0,_release_store_js__WEBPACK_IMPORTED_MODULE_4__/* .tidyHistory */ .dV)((0,_release_session_js__WEBPACK_IMPORTED_MODULE_3__/* .forClosing */ .hL)(session), earlier, ledger.revision);
    }
    catch (error) {
        (0,_release_session_js__WEBPACK_IMPORTED_MODULE_3__/* .warn */ .R8)(session, `Revision ${lock.number} could not be closed, and the next run will take it over: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .messageOf */ .bD)(error)}`);
    }
    finally {
        lock.stop();
    }
}
/** Reads the candidates anew and decides on them. Everything else in the inventory counts as declared. */
function surveyAgain(session, state, inventory, candidates, options) {
    const keys = new Set(candidates.map(_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .keyOf */ .TN));
    const fresh = new _preflight_live_state_js__WEBPACK_IMPORTED_MODULE_0__/* .LiveState */ .Y(session, state?.discovery);
    fresh.expect(candidates);
    const declared = [...inventory.values()].filter((entry) => !keys.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .keyOf */ .TN)(entry)) && entry.declared);
    return (0,_preflight_removals_js__WEBPACK_IMPORTED_MODULE_1__/* .surveyRemovals */ .wA)(candidates, { ...options, session, state: fresh, declared });
}


/***/ }),

/***/ 7209:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  F4: () => (/* binding */ notUndone),
  gv: () => (/* binding */ undoAndClose)
});

// UNUSED EXPORTS: wantsUndo

// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/outcome.ts
var outcome = __webpack_require__(5093);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/plan/deletion-rule.ts
var deletion_rule = __webpack_require__(5964);
// EXTERNAL MODULE: ./src/plan/history.ts
var plan_history = __webpack_require__(3547);
// EXTERNAL MODULE: ./src/model/usage.ts
var usage = __webpack_require__(9710);
;// CONCATENATED MODULE: ./src/plan/in-use.ts


/** For each candidate that a survivor needs, directly or through another candidate, that survivor. */
function neededBy(survivors, candidates) {
    const byKey = new Map(candidates.map((object) => [(0,identity/* keyOf */.TN)((0,identity/* idOf */.TH)(object)), object]));
    const needed = new Map();
    const keep = (object, user) => {
        if (!object || needed.has((0,identity/* keyOf */.TN)((0,identity/* idOf */.TH)(object))))
            return;
        needed.set((0,identity/* keyOf */.TN)((0,identity/* idOf */.TH)(object)), user);
        follow(object, user);
    };
    const follow = (object, user) => {
        for (const key of (0,usage/* objectsUsedBy */.J)(object).map(identity/* keyOf */.TN)) {
            keep(byKey.get(key), user);
            // An account is of no use without its bindings.
            if (!key.startsWith('ServiceAccount/'))
                continue;
            for (const binding of candidates)
                if ((0,usage/* accountsBoundBy */.I)(binding).map(identity/* keyOf */.TN).includes(key))
                    keep(binding, user);
        }
    };
    for (const survivor of survivors)
        follow(survivor, survivor);
    return needed;
}

// EXTERNAL MODULE: ./src/preflight/live-state.ts
var live_state = __webpack_require__(2281);
// EXTERNAL MODULE: ./src/preflight/make-plan.ts
var make_plan = __webpack_require__(2337);
// EXTERNAL MODULE: ./src/release/session.ts
var release_session = __webpack_require__(7297);
// EXTERNAL MODULE: ./src/rollout/observer.ts + 1 modules
var rollout_observer = __webpack_require__(6075);
// EXTERNAL MODULE: ./src/rollout/removal.ts + 1 modules
var removal = __webpack_require__(2112);
// EXTERNAL MODULE: ./src/commands/targets/stored.ts
var stored = __webpack_require__(3900);
// EXTERNAL MODULE: ./src/commands/lifecycle/converge.ts
var converge = __webpack_require__(6276);
// EXTERNAL MODULE: ./src/commands/lifecycle/tenure.ts
var lifecycle_tenure = __webpack_require__(8322);
;// CONCATENATED MODULE: ./src/commands/lifecycle/undo.ts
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
















/** What a rollback leaves as it is. */
function notUndone(session, { target, inventory }) {
    const then = new Map(target.restores?.data?.inventory.map((entry) => [(0,identity/* keyOf */.TN)(entry), entry]));
    const hasChanged = (entry) => {
        const before = then.get((0,identity/* keyOf */.TN)(entry));
        return (0,kinds/* isKind */.VF)(entry, kinds/* Kind */.b8.job)
            ? entry.job?.uid !== before?.job?.uid
            : entry.hash !== undefined && entry.hash !== '' && entry.hash !== before?.hash;
    };
    const restored = new Set(target.resources.map(({ key }) => key));
    const isLeft = (key) => target.leftAlone.has(key) && !restored.has(key);
    const changed = [...inventory.values()].filter((entry) => isLeft((0,identity/* keyOf */.TN)(entry)) && entry.mode !== 'external' && hasChanged(entry));
    const names = (entries) => (0,wording/* listSome */.XT)(entries.map((entry) => (0,identity/* displayName */.QC)(entry, session.release)));
    const jobs = changed.filter((entry) => entry.job?.state === 'complete');
    const others = changed.filter((entry) => !(0,kinds/* isKind */.VF)(entry, kinds/* Kind */.b8.job));
    return [
        ...(jobs.length > 0
            ? [`${names(jobs)} had already completed and ${jobs.length > 1 ? 'were' : 'was'} not undone.`]
            : []),
        ...(others.length > 0
            ? [`Not rolled back, and left as ${others.length > 1 ? 'they are' : 'it is'}: ${names(others)}.`]
            : [])
    ];
}
async function spareWhatIsUsed(session, removals, others) {
    const state = new live_state/* LiveState */.Y(session);
    const workloads = others.filter((entry) => (0,kinds/* isWorkload */.gv)(entry) || entry.apiVersion.includes('.'));
    state.expect(workloads);
    const read = async (entry) => {
        const type = await state.discovery.anyVersion(entry);
        return type && state.get(type, entry);
    };
    const kept = removals.flatMap(({ action, live }) => (action === 'delete' ? [] : (live ?? [])));
    const survivors = [...(await Promise.all(workloads.map(read))).flatMap((live) => live ?? []), ...kept];
    const needed = neededBy(survivors, removals.flatMap(({ action, live }) => (action === 'delete' && live ? live : [])));
    const spared = removals.map((removal) => {
        const user = needed.get((0,identity/* keyOf */.TN)(removal.entry));
        return user ? { ...removal, action: 'protect', reason: `${user.kind}/${user.metadata.name} now uses it` } : removal;
    });
    return (0,deletion_rule/* spareContainers */.G2)(spared, others, { release: session.release, isUninstall: false, allowDataLoss: false });
}
/** Deletes what one revision created, and nothing else. It needs only the record, so the post step can do it too. */
async function cleanUp(outer, { lock, ledger }) {
    const env_1 = { stack: [], error: void 0, hasError: false };
    try {
        const session = (0,lifecycle_tenure/* underLock */.yP)((0,release_session/* withTimeout */.wj)({ ...outer, settings: { ...outer.settings, wait: true } }), lock);
        const { created = [], others = [] } = Object.groupBy(ledger.inventory.values(), ({ createdIn }) => createdIn === lock.number ? 'created' : 'others');
        session.tell({ type: 'phase', text: 'Cleaning up' });
        // A claim from an earlier life of the StatefulSet is not this run's.
        const takesClaim = (claim, set) => (claim.metadata.creationTimestamp ?? '') >= (set.metadata.creationTimestamp ?? '');
        const surveyed = await (0,lifecycle_tenure/* surveyAgain */.Tl)(session, undefined, ledger.inventory, created, { isUninstall: false, takesClaim });
        const removals = await spareWhatIsUsed(session, surveyed, others);
        const observer = __addDisposableResource(env_1, new rollout_observer/* Observer */.n(session), false);
        const { resources, leftovers } = await (0,removal/* remove */.T)(session, observer, removals, ledger.inventory);
        for (const { message } of leftovers)
            (0,release_session/* warn */.R8)(session, `${message}.`);
        const deleted = resources.filter(({ state }) => state === 'gone').length;
        return (0,outcome/* resultOf */.Bg)('failed', {
            resources,
            remarks: [
                deleted > 0 ? `Cleaned up the ${(0,wording/* count */.U9)(deleted, 'object')} that this run created.` : 'The cleanup deleted nothing.'
            ]
        });
    }
    catch (e_1) {
        env_1.error = e_1;
        env_1.hasError = true;
    }
    finally {
        __disposeResources(env_1);
    }
}
async function rollBack(outer, failed, good) {
    const started = performance.now();
    const session = (0,release_session/* withTimeout */.wj)({ ...outer, settings: { ...outer.settings, wait: true, prune: true } });
    session.tell({ type: 'phase', text: `Rolling back to revision ${good.number}` });
    // Still pending: the failed revision keeps the lock until the rollback has its own.
    await failed.lock.save({ ...failed.ledger.revision, status: failed.lock.record.status });
    const history = [...failed.earlier, failed.lock.record];
    const state = new live_state/* LiveState */.Y(session);
    const mayDelete = ({ createdIn = 0 }) => createdIn > good.number;
    const plan = await (0,make_plan/* makePlan */.Cs)(session, state, await (0,stored/* restoredTarget */.Q)(session, state, history, good, mayDelete), history);
    const tenure = await (0,lifecycle_tenure/* openRevision */.k3)(session, plan, history, () => Promise.resolve(failed.lock.stop()));
    if (!tenure)
        throw new Error('Another run has taken the release.');
    try {
        await failed.lock.release(failed.ledger.revision);
        tenure.earlier = [...failed.earlier, failed.lock.record];
        const result = await (0,converge/* converge */.cB)(session, plan, state, tenure);
        if (!result.succeeded)
            tenure.ledger.fail((0,converge/* describeFailure */.Ic)(result));
        const verdict = result.succeeded
            ? `Rolled back to revision ${good.number} in ${(0,wording/* formatDuration */.a3)(performance.now() - started)}.`
            : `The rollback to revision ${good.number} failed too.`;
        return { ...result, remarks: [...result.remarks, [verdict, ...notUndone(session, plan)].join(' ')] };
    }
    finally {
        await (0,lifecycle_tenure/* closeRevision */.O9)(session, tenure);
    }
}
/** The failed run's own list, corrected by what the undo deleted or kept. */
function afterUndo(attempted, undone) {
    const byKey = new Map(attempted.map((resource) => [(0,identity/* keyOf */.TN)(resource), resource]));
    for (const resource of undone) {
        const before = byKey.get((0,identity/* keyOf */.TN)(resource));
        if (resource.change === 'deleted' || resource.change === 'kept')
            byKey.set((0,identity/* keyOf */.TN)(resource), resource);
        else if (before && resource.change !== 'unchanged')
            before.details.push('rolled back');
    }
    return [...byKey.values()];
}
const wantsUndo = ({ settings }) => settings.command === 'deploy' && (settings.cleanupOnFail || settings.rollbackOnFailure);
/** Does what `cleanup-on-fail` or `rollback-on-failure` ask for, and closes the failed revision. */
async function undoAndClose(session, tenure, failure) {
    const good = session.settings.rollbackOnFailure ? (0,plan_history/* lastGood */.mC)(tenure.earlier) : undefined;
    const isPossible = wantsUndo(session) && !session.cancel.aborted && !tenure.lock.lost.aborted;
    const undoing = !isPossible ? undefined : good ? rollBack(session, tenure, good) : cleanUp(session, tenure);
    const undone = await undoing?.catch((error) => (0,outcome/* resultOf */.Bg)('failed', {
        problems: (0,problem/* problemsOf */.GW)(error).map((problem) => ({
            ...problem,
            message: `The ${good ? 'rollback' : 'cleanup'} failed: ${problem.message}`
        }))
    }));
    if (tenure.lock.isHeld)
        await (0,lifecycle_tenure/* closeRevision */.O9)(session, tenure);
    if (!undone)
        return failure;
    return {
        ...failure,
        status: undone.status,
        revision: undone.revision ?? failure.revision,
        resources: afterUndo(failure.resources, undone.resources),
        problems: [...failure.problems, ...undone.problems],
        failures: [
            ...failure.failures,
            ...undone.failures.map((one) => ({ ...one, headline: `During the rollback, ${one.headline}` }))
        ],
        remarks: [...failure.remarks, ...undone.remarks]
    };
}


/***/ }),

/***/ 7799:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  d: () => (/* binding */ runCommand)
});

// EXTERNAL MODULE: ./src/cluster/cluster.ts
var cluster_cluster = __webpack_require__(7144);
// EXTERNAL MODULE: external "node:http"
var external_node_http_ = __webpack_require__(7067);
var external_node_http_default = /*#__PURE__*/__webpack_require__.n(external_node_http_);
// EXTERNAL MODULE: external "node:https"
var external_node_https_ = __webpack_require__(4708);
var external_node_https_default = /*#__PURE__*/__webpack_require__.n(external_node_https_);
// EXTERNAL MODULE: external "node:tls"
var external_node_tls_ = __webpack_require__(1692);
// EXTERNAL MODULE: external "node:stream/consumers"
var consumers_ = __webpack_require__(8321);
// EXTERNAL MODULE: ./node_modules/p-limit/index.js + 1 modules
var p_limit = __webpack_require__(370);
// EXTERNAL MODULE: ./node_modules/p-retry/index.js + 1 modules
var p_retry = __webpack_require__(4995);
// EXTERNAL MODULE: ./src/model/json.ts
var json = __webpack_require__(7979);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/remembered.ts
var remembered = __webpack_require__(5871);
// EXTERNAL MODULE: external "node:stream"
var external_node_stream_ = __webpack_require__(7075);
// EXTERNAL MODULE: external "node:zlib"
var external_node_zlib_ = __webpack_require__(8522);
;// CONCATENATED MODULE: ./src/system/http.ts




/** One attempt at a request. node:http, because fetch takes neither a client certificate nor a proxy agent. */
function exchange(url, { body, silenceMs, ...options }) {
    return new Promise((resolve, reject) => {
        const silence = Object.assign(new Error(`no answer for ${silenceMs / 1000}s`), { code: 'ETIMEDOUT' });
        const request = (url.protocol === 'https:' ? (external_node_https_default()) : (external_node_http_default())).request(url, options);
        // The socket's own timeout starts too late to cover a stalled handshake or proxy.
        const timer = setTimeout(() => fail(silence), silenceMs);
        const fail = (error) => {
            clearTimeout(timer);
            request.destroy(error);
            reject(error);
        };
        request.on('error', fail);
        request.on('close', () => clearTimeout(timer));
        request.on('response', (response) => {
            clearTimeout(timer);
            response.setTimeout(silenceMs, () => response.destroy(silence));
            const isZipped = response.headers['content-encoding'] === 'gzip';
            // Whoever reads the body gets the pipeline's error.
            const stream = isZipped ? (0,external_node_stream_.pipeline)(response, (0,external_node_zlib_.createGunzip)(), () => undefined) : response;
            resolve({ status: response.statusCode ?? 0, headers: response.headers, body: stream });
        });
        request.end(body);
    });
}
function codeOf(error) {
    return error instanceof Error && 'code' in error ? String(error.code) : '';
}
function isCertificateError(error) {
    return /CERT|UNABLE_TO_VERIFY|ERR_OSSL|ERR_SSL|EPROTO/.test(codeOf(error));
}

// EXTERNAL MODULE: external "node:net"
var external_node_net_ = __webpack_require__(7030);
;// CONCATENATED MODULE: ./src/system/proxy.ts


const hostOf = (url) => url.hostname.replace(/^\[|\]$/g, '');
function inRange(host, address, bits) {
    const version = (0,external_node_net_.isIP)(address);
    const width = version === 4 ? 32 : 128;
    if (version === 0 || (0,external_node_net_.isIP)(host) !== version || !(Number(bits ?? 0) <= width))
        return false;
    const family = version === 4 ? 'ipv4' : 'ipv6';
    const range = new external_node_net_.BlockList();
    range.addSubnet(address, Number(bits ?? width), family);
    return range.check(host, family);
}
function isLoopback(url) {
    const host = hostOf(url);
    return host === 'localhost' || host === '::1' || inRange(host, '127.0.0.0', '8');
}
/** Go's rules, which kubectl follows. The npm libraries for this know no CIDR ranges. */
function isExempt(url, entry) {
    const host = hostOf(url);
    const [address = '', bits] = entry.split('/');
    if (entry === '*' || inRange(host, address, bits))
        return true;
    const [, name = '', port] = /^\[?(.+?)\]?(?::(\d+))?$/.exec(entry) ?? [];
    if (port !== undefined && port !== (url.port || (url.protocol === 'https:' ? '443' : '80')))
        return false;
    const domain = name.replace(/^\*\./, '.');
    return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}
function proxyFor(url, env) {
    const setting = (name) => env[name] || env[name.toLowerCase()] || undefined;
    const exemptions = (setting('NO_PROXY') ?? '')
        .toLowerCase()
        .split(/[\s,]+/)
        .filter(Boolean);
    if (isLoopback(url) || exemptions.some((entry) => isExempt(url, entry)))
        return undefined;
    return setting(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
}
/** Loaded only when a proxy is set, since most runs have none. */
async function proxyAgent(proxy, options = {}) {
    const url = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
    // The address is not quoted: it may hold a password.
    if (!url)
        throw new problem/* Refusal */.P_("The proxy's address is not a URL. Check proxy-url and HTTPS_PROXY.");
    if (url.protocol.startsWith('socks')) {
        const { SocksProxyAgent } = await Promise.all(/* import() */[__webpack_require__.e(642), __webpack_require__.e(814)]).then(__webpack_require__.bind(__webpack_require__, 5814));
        return new SocksProxyAgent(url.href.replace(/^socks5:/, 'socks5h:'), options);
    }
    const { HttpsProxyAgent } = await Promise.all(/* import() */[__webpack_require__.e(642), __webpack_require__.e(270)]).then(__webpack_require__.bind(__webpack_require__, 8270));
    return new HttpsProxyAgent(url, options);
}

// EXTERNAL MODULE: ./src/system/signals.ts + 1 modules
var signals = __webpack_require__(6018);
// EXTERNAL MODULE: ./src/cluster/api-error.ts
var api_error = __webpack_require__(4165);
// EXTERNAL MODULE: external "node:fs/promises"
var promises_ = __webpack_require__(1455);
// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/system/program.ts
var program = __webpack_require__(5993);
// EXTERNAL MODULE: external "node:fs"
var external_node_fs_ = __webpack_require__(3024);
// EXTERNAL MODULE: external "node:path"
var external_node_path_ = __webpack_require__(6760);
// EXTERNAL MODULE: ./src/manifest/yaml.ts + 2 modules
var yaml = __webpack_require__(4088);
// EXTERNAL MODULE: ./src/model/object.ts
var model_object = __webpack_require__(7278);
// EXTERNAL MODULE: ./src/model/text-file.ts
var text_file = __webpack_require__(7913);
;// CONCATENATED MODULE: ./src/cluster/kubeconfig.ts








const serviceAccountFolder = '/var/run/secrets/kubernetes.io/serviceaccount';
function parse(text, file, folder) {
    const content = (0,yaml/* readYaml */.gM)(text, file)[0]?.value ?? {};
    if ((0,model_object/* isFields */.Ce)(content))
        return { content, folder };
    throw new problem/* Refusal */.P_(`${file} is not a kubeconfig. Give the text of the file, plain or base64; for a path, set KUBECONFIG.`);
}
function fromInput(text) {
    const isBase64 = /^[\w+/\s-]+[=\s]*$/.test(text);
    return parse(isBase64 ? (0,text_file/* decodeText */.g)(Buffer.from(text, 'base64')) : text, 'Input kubeconfig', '.');
}
function fromFiles(paths) {
    const present = paths.filter((path) => (0,external_node_fs_.existsSync)(path));
    if (present.length === 0)
        throw new problem/* Refusal */.P_(`The kubeconfig ${paths.join(', ')} does not exist. Check the path.`);
    return present.map((path) => parse((0,text_file/* decodeText */.g)((0,external_node_fs_.readFileSync)(path)), path, (0,external_node_path_.dirname)(path)));
}
function findKubeconfigs({ text, path }, env) {
    if (text)
        return [fromInput(text)];
    if (path)
        return fromFiles([path]);
    if (env.KUBECONFIG)
        return fromFiles(env.KUBECONFIG.split(external_node_path_.delimiter).filter(Boolean));
    const home = env.HOME ?? env.USERPROFILE;
    const inHome = home && (0,external_node_path_.join)(home, '.kube', 'config');
    return inHome && (0,external_node_fs_.existsSync)(inHome) ? fromFiles([inHome]) : [];
}
function withAbsolutePaths(entry, folder) {
    const resolved = Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== null && value !== ''));
    for (const field of ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile']) {
        const path = (0,field_path/* textAt */.$6)(resolved, field);
        if (path)
            resolved[field] = (0,external_node_path_.resolve)(folder, path);
    }
    const command = (0,field_path/* textAt */.$6)(entry, 'exec', 'command');
    if (command && /[/\\]/.test(command))
        resolved.exec = { ...entry.exec, command: (0,external_node_path_.resolve)(folder, command) };
    return resolved;
}
/** As in kubectl, the first file to define a name wins. */
function lookUp(files, section, name) {
    const entries = files.flatMap(({ content, folder }) => (0,field_path/* listAt */.gT)(content, `${section}s`).map((item) => ({
        name: String((0,field_path/* valueAt */.fK)(item, 'name')),
        entry: (0,field_path/* valueAt */.fK)(item, section),
        folder
    })));
    const found = entries.find((entry) => entry.name === name);
    if (found)
        return withAbsolutePaths((0,model_object/* isFields */.Ce)(found.entry) ? found.entry : {}, found.folder);
    const names = entries.map((entry) => entry.name);
    throw new problem/* Refusal */.P_(`The kubeconfig has no ${section} "${name}". It has: ${(0,wording/* listSome */.XT)(names) || 'none'}.${(0,problem/* didYouMean */.au)(name, names)}`);
}
function inCluster(env) {
    const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
    const tokenFile = (0,external_node_path_.join)(serviceAccountFolder, 'token');
    if (!host || !port || !(0,external_node_fs_.existsSync)(tokenFile))
        return undefined;
    return {
        cluster: {
            server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
            'certificate-authority': (0,external_node_path_.join)(serviceAccountFolder, 'ca.crt')
        },
        user: { tokenFile },
        namespace: (0,external_node_fs_.readFileSync)((0,external_node_path_.join)(serviceAccountFolder, 'namespace'), 'utf8').trim()
    };
}
class NoCredentials extends problem/* Refusal */.P_ {
}
function loadAccess(choice, env) {
    const files = findKubeconfigs(choice, env);
    if (files.length === 0) {
        const access = choice.context ? undefined : inCluster(env);
        if (access)
            return access;
        throw new NoCredentials('No cluster is configured. Set the kubeconfig input or KUBECONFIG; a secret that this run cannot read arrives empty.');
    }
    const name = choice.context ?? files.map(({ content }) => (0,field_path/* textAt */.$6)(content, 'current-context')).find(Boolean);
    if (!name)
        throw new problem/* Refusal */.P_('The kubeconfig has no current-context. Set the context input.');
    const context = lookUp(files, 'context', name);
    const cluster = lookUp(files, 'cluster', String(context.cluster));
    const server = (0,field_path/* textAt */.$6)(cluster, 'server')
        ?.trim()
        .replace(/^(?!\w+:\/\/)/, 'https://') ?? '';
    if (!/^https?:$/.test(URL.parse(server)?.protocol ?? '')) {
        throw new problem/* Refusal */.P_(`The kubeconfig's context "${name}" has no valid server address. Check its cluster entry.`);
    }
    const userName = (0,field_path/* textAt */.$6)(context, 'user');
    return {
        cluster: { ...cluster, server },
        user: userName ? lookUp(files, 'user', userName) : {},
        namespace: (0,field_path/* textAt */.$6)(context, 'namespace')
    };
}
/** A certificate or key, which a kubeconfig holds inline or as a path. */
function pemOf(inline, path) {
    if (inline)
        return Buffer.from(inline, 'base64');
    if (path && !(0,external_node_fs_.existsSync)(path))
        throw new problem/* Refusal */.P_(`The kubeconfig names ${path}, which does not exist. Embed it with kubectl config view --flatten.`);
    return path ? (0,external_node_fs_.readFileSync)(path) : undefined;
}
/** For Helm, so that it sees exactly the cluster that we do. */
function toKubeconfig({ cluster, user }) {
    const name = 'kube-release';
    return JSON.stringify({
        apiVersion: 'v1',
        kind: 'Config',
        'current-context': name,
        clusters: [{ name, cluster }],
        users: [{ name, user }],
        contexts: [{ name, context: { cluster: name, user: name } }]
    });
}

;// CONCATENATED MODULE: ./src/cluster/exec-plugin.ts






function execInfo(exec, cluster) {
    const { server, extensions } = cluster;
    const info = {
        server,
        'tls-server-name': cluster['tls-server-name'],
        'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
        'proxy-url': cluster['proxy-url'],
        'certificate-authority-data': pemOf(cluster['certificate-authority-data'], cluster['certificate-authority'])?.toString('base64'),
        config: extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension
    };
    const spec = { interactive: false, cluster: exec.provideClusterInfo ? info : undefined };
    return JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
}
/** Its output is never quoted, since it may hold a token. */
function readCredential(output) {
    try {
        const answer = JSON.parse(output);
        const field = (name) => (0,field_path/* textAt */.$6)(answer, 'status', name) || undefined;
        const credential = { token: field('token'), cert: field('clientCertificateData'), key: field('clientKeyData') };
        const expiresAt = Date.parse(field('expirationTimestamp') ?? '') || undefined;
        return (credential.token ?? credential.cert) ? { ...credential, expiresAt } : undefined;
    }
    catch {
        return undefined;
    }
}
async function runExecPlugin(exec, cluster, env) {
    const plugin = `The kubeconfig's exec plugin ${exec.command}`;
    const own = Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value]));
    const { succeeded, stdout, stderr } = await (0,program/* runProgram */.m)(exec.command, (exec.args ?? []).map(String), {
        env: { ...env, ...own, KUBERNETES_EXEC_INFO: execInfo(exec, cluster) },
        signal: (0,signals/* timeLimited */.gI)(60_000, `${plugin} gave no answer in 60s. It cannot ask for a login here.`),
        whenMissing: `${plugin} is not installed. ${exec.installHint?.trim() ?? 'Install it in an earlier step.'}`
    });
    if (!succeeded)
        throw new problem/* Refusal */.P_(`${plugin} failed: ${(0,wording/* shorten */.ml)(stderr.trim(), 1000) || 'it gave no reason.'}`);
    const credential = readCredential(stdout);
    if (!credential)
        throw new problem/* Refusal */.P_(`${plugin} printed no ExecCredential with a token or a client certificate.`);
    return credential;
}

;// CONCATENATED MODULE: ./src/cluster/credentials.ts





function impersonation(user) {
    const extras = Object.entries(user['as-user-extra'] ?? {}).map(([key, values]) => [`impersonate-extra-${encodeURIComponent(key)}`, values]);
    return {
        ...(user.as && { 'impersonate-user': user.as }),
        ...(user['as-uid'] && { 'impersonate-uid': user['as-uid'] }),
        ...(user['as-groups'] && { 'impersonate-group': user['as-groups'] }),
        ...Object.fromEntries(extras)
    };
}
/** Hands out the current credential, and fetches a new one at most once at a time. */
class Credentials {
    #access;
    #env;
    #hide;
    #current;
    #loading;
    constructor(access, env, hide) {
        this.#access = access;
        this.#env = env;
        this.#hide = hide;
        const { token, password, 'client-key-data': key } = access.user;
        for (const secret of [token, password, key, URL.parse(access.cluster['proxy-url'] ?? '')?.password]) {
            if (secret)
                hide(String(secret));
        }
    }
    async get() {
        if (this.#current && Date.now() < (this.#current.expiresAt ?? Infinity))
            return this.#current;
        this.#loading ??= this.#load().finally(() => (this.#loading = undefined));
        return this.#loading;
    }
    /** After a 401. Many requests may report one credential, and it is renewed once. */
    reject(credential) {
        if (this.#current === credential)
            this.#current = undefined;
    }
    headers({ token }) {
        const { user } = this.#access;
        const basic = user.username && `Basic ${(0,json/* toBase64 */.nk)(`${user.username}:${user.password ?? ''}`)}`;
        const authorization = token ? `Bearer ${token}` : basic;
        return { ...(authorization && { authorization }), ...impersonation(user) };
    }
    async #load() {
        const credential = await this.#fetch();
        credential.token &&= String(credential.token).trim();
        if (/[^!-~]/.test(credential.token ?? ''))
            throw new problem/* Refusal */.P_("The kubeconfig's token holds a space or a line break. Copy it again.");
        for (const secret of [credential.token, credential.key])
            if (secret)
                this.#hide(secret.toString());
        this.#current = credential;
        return credential;
    }
    async #fetch() {
        const { user, cluster } = this.#access;
        const fixed = {
            token: user.token ?? user['auth-provider']?.config?.['id-token'],
            cert: pemOf(user['client-certificate-data'], user['client-certificate']),
            key: pemOf(user['client-key-data'], user['client-key'])
        };
        if (user.tokenFile) {
            const token = await (0,promises_.readFile)(user.tokenFile, 'utf8').catch((error) => {
                if (fixed.token)
                    return fixed.token;
                throw new problem/* Refusal */.P_(`The kubeconfig's tokenFile cannot be read: ${(0,problem/* messageOf */.bD)(error)}`);
            });
            // Such files are rotated in place; kubectl too reads them again every minute.
            return { ...fixed, token, expiresAt: Date.now() + 60_000 };
        }
        if (fixed.token ?? fixed.cert ?? user.username)
            return fixed;
        if (user['auth-provider']) {
            throw new problem/* Refusal */.P_(`The kubeconfig uses the auth-provider "${user['auth-provider'].name}". Switch to that provider's exec plugin.`);
        }
        return user.exec ? runExecPlugin(user.exec, cluster, this.#env) : fixed;
    }
}

;// CONCATENATED MODULE: ./src/cluster/connection.ts















const inFlight = 32;
/** About one for each kind of a typical release, whose lists are then asked for at once. */
const warmConnections = 10;
/** An attempt is soon given up at first, and later outlasts the server's own 60 s, for slow webhooks. */
const silences = [10_000, 20_000, 40_000, 65_000];
const retryWindows = { neverConnected: 25_000, serverError: 45_000 };
/** An apply is parsed as YAML, which refuses or rewrites these characters when they are raw. */
function encodeBody(body) {
    const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return (0,json/* toJson */.aB)(body).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, escape);
}
function parseOrText(text) {
    try {
        return JSON.parse(text);
    }
    catch {
        return text;
    }
}
/** Authenticated requests to one API server: kept alive, many at once, and repeated where that can help. */
class Connection {
    access;
    #server;
    #credentials;
    #tls;
    #agent;
    #contexts = new Map();
    #queue = (0,p_limit/* default */.A)(inFlight);
    #clockOffset;
    #isAuthenticated = false;
    /** The latest fault that no success has followed, to explain a timeout. */
    lastFault;
    static async open(access, env, hide) {
        const server = new URL(access.cluster.server);
        const proxy = access.cluster['proxy-url'] ?? proxyFor(server, env);
        const options = { keepAlive: true };
        const agent = proxy
            ? await proxyAgent(proxy, options)
            : new (server.protocol === 'https:' ? (external_node_https_default()) : (external_node_http_default())).Agent(options);
        return new Connection(access, new Credentials(access, env, hide), agent);
    }
    constructor(access, credentials, agent) {
        const { cluster } = access;
        this.access = access;
        this.#server = new URL(cluster.server);
        this.#credentials = credentials;
        this.#agent = agent;
        this.#tls = {
            ca: pemOf(cluster['certificate-authority-data'], cluster['certificate-authority']),
            rejectUnauthorized: cluster['insecure-skip-tls-verify'] !== true,
            ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] })
        };
    }
    /** Tells clusters apart, even two behind one tunnel address. */
    get identity() {
        return (0,json/* hashOf */.qQ)([this.#server.href, this.authority]);
    }
    /** The same through any tunnel or proxy. */
    get authority() {
        return (0,json/* hashOf */.qQ)(this.#tls.ca?.toString().replace(/\s/g, '') ?? this.#server.href);
    }
    /** The server's time, from its Date headers: runners' clocks are not trusted. Up to a second behind. */
    now() {
        return this.#clockOffset === undefined ? Date.now() : performance.now() + this.#clockOffset;
    }
    async send(request) {
        return this.#retrying(request, (silenceMs) => {
            const attempt = async () => {
                const text = await (0,consumers_.text)((await this.#attempt(request, silenceMs)).body);
                return request.accept === '*/*' ? text : (0,json/* fromJson */.Rf)(text);
            };
            return request.isUrgent ? attempt() : this.#queue(attempt);
        });
    }
    /** A handshake costs two round trips, which can pass while the manifests are read. */
    async warmUp(signal) {
        for (let opened = 0; opened < warmConnections; opened++) {
            this.send({ method: 'GET', path: '/version', signal, attempts: 1, isUrgent: true }).catch(() => undefined);
        }
        // Reading blocks the thread, so the first packets have to leave before it starts.
        await (0,signals/* pause */.v7)(5, signal);
    }
    /** One attempt at a watch or a log, outside the queue, because it stays open. */
    stream(request, silenceMs) {
        return this.#attempt(request, silenceMs);
    }
    async #attempt(request, silenceMs) {
        const { method, signal } = request;
        signal.throwIfAborted();
        const credential = await (0,signals/* until */.TG)(this.#credentials.get(), signal);
        await request.beforeAttempt?.();
        const url = new URL(this.#server.pathname.replace(/\/$/, '') + request.path, this.#server);
        for (const [name, value] of Object.entries(request.query ?? {}))
            if (value !== undefined)
                url.searchParams.set(name, value);
        const body = request.body === undefined ? undefined : encodeBody(request.body);
        const headers = {
            accept: request.accept ?? 'application/json',
            'accept-encoding': request.query?.watch ? 'identity' : 'gzip',
            'user-agent': 'kube-release',
            ...(body && {
                'content-type': request.contentType ?? 'application/json',
                'content-length': Buffer.byteLength(body)
            }),
            // As with kubectl, credentials never travel in the clear.
            ...(url.protocol === 'https:' && this.#credentials.headers(credential))
        };
        const { cert, key } = credential;
        // Else Node would parse the certificates again for every connection.
        const secureContext = (0,remembered/* remembered */.H)(this.#contexts, cert, () => (0,external_node_tls_.createSecureContext)({ ca: this.#tls.ca, cert, key }));
        const answer = await exchange(url, {
            ...this.#tls,
            secureContext,
            // The agent tells connections apart by this, so that a renewed certificate gets new ones.
            cert,
            agent: this.#agent,
            method,
            headers,
            body,
            signal,
            silenceMs
        });
        this.#readClock(answer);
        if (answer.status >= 200 && answer.status < 300) {
            this.#isAuthenticated = true;
            this.lastFault = undefined;
            return answer;
        }
        if (answer.status === 401)
            this.#credentials.reject(credential);
        throw new api_error/* ApiError */.hD(answer.status, parseOrText(await (0,consumers_.text)(answer.body)), answer.headers['retry-after']);
    }
    #readClock({ headers }) {
        const offset = Date.parse(headers.date ?? '') - performance.now();
        if (Number.isNaN(offset))
            return;
        // Each header is rounded down and delayed, so the largest offset is the truest, unless the clock was set back.
        const isSetBack = offset < (this.#clockOffset ?? offset) - 5000;
        this.#clockOffset = isSetBack ? offset : Math.max(this.#clockOffset ?? offset, offset);
    }
    async #retrying(request, attempt) {
        const started = performance.now();
        const seen = { silences: 0, refusals: 0 };
        const canHeal = (error) => {
            const elapsed = performance.now() - started;
            if (error instanceof problem/* Refusal */.P_ || error instanceof signals/* Interruption */._n || isCertificateError(error))
                return false;
            if (!(error instanceof api_error/* ApiError */.hD))
                return this.#clockOffset !== undefined || elapsed < retryWindows.neverConnected;
            if (error.status === 401)
                return ++seen.refusals <= (this.#isAuthenticated ? 3 : 1);
            if ((0,api_error/* isBadBody */.wX)(error) || (0,api_error/* isWebhookDown */.OJ)(error))
                return false;
            return (error.status === 429 || ((error.status >= 500 || error.status === 408) && elapsed < retryWindows.serverError));
        };
        const silence = () => (request.isUrgent && seen.silences === 0 ? 4000 : (silences[seen.silences] ?? 65_000));
        try {
            return await (0,p_retry/* default */.Ay)(() => attempt(silence()), {
                retries: (request.attempts ?? Infinity) - 1,
                minTimeout: 50,
                maxTimeout: 2000,
                randomize: true,
                signal: request.signal,
                shouldRetry: async ({ error }) => {
                    if (request.signal.aborted || !canHeal(error))
                        return false;
                    this.lastFault = error.message || codeOf(error);
                    if (codeOf(error) === 'ETIMEDOUT')
                        seen.silences++;
                    if (error instanceof api_error/* ApiError */.hD && error.retryAfterMs)
                        await (0,signals/* pause */.v7)(Math.min(error.retryAfterMs, 60_000), request.signal);
                    return true;
                }
            });
        }
        catch (error) {
            request.signal.throwIfAborted();
            throw this.#explain(error);
        }
    }
    #explain(error) {
        const { origin } = this.#server;
        if ((0,api_error/* hasStatus */.Ro)(error, 401))
            return new Error(`The cluster at ${origin} rejected the credentials (401). They may have expired.`);
        if (error instanceof api_error/* ApiError */.hD || error instanceof problem/* Refusal */.P_ || error instanceof signals/* Interruption */._n)
            return error;
        const advice = isCertificateError(error)
            ? "Check the kubeconfig's certificates."
            : 'Check the address, the proxy and any firewall.';
        return new Error(`Cannot reach the cluster at ${origin}: ${(0,problem/* messageOf */.bD)(error) || codeOf(error)}. ${advice}`);
    }
}

// EXTERNAL MODULE: ./src/model/outcome.ts
var outcome = __webpack_require__(5093);
// EXTERNAL MODULE: ./src/preview/names.ts
var names = __webpack_require__(9144);
;// CONCATENATED MODULE: ./src/preview/rules.ts


function checkFork(pullRequest, event, isAllowed) {
    if (!pullRequest.isFork || event !== 'pull_request_target' || isAllowed)
        return;
    throw new problem/* Refusal */.P_(`Pull request ${pullRequest.number} comes from a fork, and this run holds the repository's secrets. Its manifests could read them from the cluster. Set allow-fork-preview: true once a person has approved the run.`);
}
const forkHasNoCredentials = "This pull request comes from a fork, and GitHub gives a fork's runs no secrets, so there is no way to reach the cluster. Push the branch to this repository to deploy it.";
/** A preview must not mistake a release of the same name for its own, least of all at teardown. */
function checkIsOwnPreview(history, preview, release) {
    const owner = history.findLast(({ data }) => data)?.data?.preview;
    const isOwn = owner?.pullRequest === preview.pullRequest && owner.repository.toLowerCase() === preview.repository.toLowerCase();
    if (history.length === 0 || isOwn)
        return;
    const what = owner ? `a preview of ${owner.repository}` : 'not a preview';
    throw new problem/* Refusal */.P_(`Release ${release.name} already exists in namespace ${release.namespace}, and is ${what}. Choose another release name.`);
}
function strayObjects(resources, release) {
    return resources
        .filter(({ id }) => id.namespace !== release.namespace)
        .map(({ id, declaredName, origin }) => {
        const why = id.namespace
            ? `is in namespace ${id.namespace}. Remove its metadata.namespace`
            : 'belongs to the whole cluster. Deploy it in a release of its own';
        return (0,problem/* problemAt */.l4)(origin, `${id.kind}/${declaredName} ${why}: a preview stays inside its namespace.`, [
            'metadata',
            'namespace'
        ]);
    });
}
/** Why a preview goes, or undefined if it stays. One whose state cannot be learned stays, unless its time is up. */
function sweepReason(state, idleMs, ttlMs) {
    if (state === 'closed')
        return 'its pull request is closed';
    return ttlMs !== undefined && idleMs > ttlMs ? `it was last deployed ${(0,wording/* formatDuration */.a3)(idleMs)} ago` : undefined;
}

// EXTERNAL MODULE: ./src/release/session.ts
var release_session = __webpack_require__(7297);
// EXTERNAL MODULE: external "node:util"
var external_node_util_ = __webpack_require__(7975);
;// CONCATENATED MODULE: ./src/report/redactor.ts





/** Hiding anything shorter would shred every message and give the value away by where the stars fall. */
const shortest = 4;
/** Below this length a value is hidden only where it stands as a word. */
const distinctive = 8;
const longestLogLine = 2000;
/** The value, and the passwords inside it: of a connection string, a pull secret or a file of settings. */
function partsOf(value) {
    const lines = (0,wording/* splitLines */.uz)(value)
        .map((line) => line.trim())
        .filter((line) => line.length >= distinctive);
    const embedded = /:\/\/[^\s:/@]*:([^\s@]+)@|(?:password|passwd|secret|token|key|auth)["']?[ \t]*[:=][ \t]*["']?([^\s"',;&]{6,})/gi;
    return [
        value,
        value.trim(),
        ...lines,
        ...[...value.matchAll(embedded)].map(([, inUrl, assigned]) => inUrl ?? assigned ?? '')
    ];
}
function formsOf(part) {
    const encoded = (0,json/* toBase64 */.nk)(part);
    // Without its last group it also matches `echo VALUE | base64`, which adds a newline.
    const stem = encoded.endsWith('=') && encoded.length > 12 ? encoded.slice(0, -4) : encoded;
    return [part, encoded, stem, JSON.stringify(part).slice(1, -1), encodeURIComponent(part.toWellFormed())];
}
/** Colours and cursor movements could split a secret, or rewrite a terminal. */
const toPlainText = (text) => (0,external_node_util_.stripVTControlCharacters)(text).replace(/[^\P{Cc}\t\n\r]/gu, '');
/**
 * Hides secrets in everything that is shown. The runner's masks cannot do this job: comments bypass them,
 * and a mask on a value such as `true` would blank later jobs' outputs.
 */
class Redactor {
    #given = new Set();
    #found = new Set();
    #names = new Set(['true', 'false', 'null']);
    #forms;
    hide(secret) {
        this.#given.add(secret);
        this.#forms = undefined;
    }
    /** A Secret's `username: shop` tells nothing that the name of the release does not. */
    allow(...names) {
        for (const name of names) {
            if (this.#found.has(name) && !this.#names.has(name))
                this.#forms = undefined;
            this.#names.add(name);
        }
    }
    /** Takes note of any object that is read or written. */
    learn(object) {
        if (object.metadata?.name)
            this.allow(object.metadata.name);
        if (object.kind !== 'Secret' || object.type === 'helm.sh/release.v1')
            return;
        for (const section of ['data', 'stringData']) {
            const values = (0,field_path/* valueAt */.fK)(object, section);
            for (const value of Object.values((0,model_object/* isFields */.Ce)(values) ? values : {})) {
                const text = section === 'data' ? (0,json/* fromBase64 */.Ey)(String(value)) : String(value);
                // Bytes that are not text can be shown only as base64.
                const shown = text.includes('\ufffd') ? String(value) : text;
                if (!this.#found.has(shown))
                    this.#forms = undefined;
                this.#found.add(shown);
            }
        }
    }
    text(text) {
        this.#forms ??= this.#allForms();
        let result = toPlainText(text);
        for (const form of this.#forms) {
            if (!result.includes(form))
                continue;
            const asWord = () => new RegExp(`(?<![A-Za-z0-9])${RegExp.escape(form)}(?![A-Za-z0-9])`, 'g');
            result = result.replaceAll(form.length < distinctive ? asWord() : form, '***');
        }
        return result;
    }
    progress(progress) {
        if (progress.type === 'warning')
            return { ...progress, problem: this.#problem(progress.problem) };
        if (!('text' in progress) || progress.text === undefined)
            return progress;
        return { ...progress, text: progress.type === 'log' ? this.#logLine(progress.text) : this.text(progress.text) };
    }
    outcome(outcome) {
        return { ...outcome, ...this.#result(outcome), warnings: outcome.warnings.map((problem) => this.#problem(problem)) };
    }
    #result(result) {
        const text = (value) => this.text(value);
        return {
            ...result,
            notes: result.notes && text(result.notes),
            url: result.url && text(result.url),
            manifest: result.manifest && text(result.manifest),
            remarks: result.remarks.map(text),
            problems: result.problems.map((problem) => this.#problem(problem)),
            history: result.history?.map((row) => ({ ...row, description: text(row.description) })),
            resources: result.resources.map((one) => ({
                ...one,
                details: one.details.map(text),
                diff: one.diff && text(one.diff)
            })),
            failures: result.failures.map((failure) => ({
                ...failure,
                events: failure.events.map(text),
                explanations: failure.explanations.map((one) => ({
                    text: text(one.text),
                    logs: one.logs?.map((line) => this.#logLine(line))
                }))
            })),
            swept: result.swept?.map((one) => ({ ...one, result: this.#result(one.result) }))
        };
    }
    /** Cut only after hiding, because half a secret would no longer be recognised. */
    #logLine(line) {
        return (0,wording/* shorten */.ml)(this.text(line), longestLogLine);
    }
    #problem(problem) {
        return { ...problem, message: this.text(problem.message) };
    }
    #allForms() {
        const found = [...this.#found].flatMap(partsOf).filter((part) => !this.#names.has(part));
        const parts = new Set([...[...this.#given].flatMap(partsOf), ...found].filter((part) => part.length >= shortest));
        return [...new Set([...parts].flatMap(formsOf).map(toPlainText))]
            .filter((form) => form.length >= shortest)
            .sort((a, b) => b.length - a.length);
    }
}

// EXTERNAL MODULE: ./src/cluster/discovery.ts
var cluster_discovery = __webpack_require__(7200);
// EXTERNAL MODULE: ./src/plan/history.ts
var plan_history = __webpack_require__(3547);
// EXTERNAL MODULE: ./src/release/lock.ts
var lock = __webpack_require__(4722);
// EXTERNAL MODULE: ./src/release/record.ts
var release_record = __webpack_require__(6776);
// EXTERNAL MODULE: ./src/release/store.ts
var store = __webpack_require__(6556);
;// CONCATENATED MODULE: ./src/release/turn.ts









/** Helm renews nothing, so only age tells that it has died. */
const helmExpiryMs = 15 * 60_000;
const isUnfinished = (status) => /^(pending|uninstalling)/.test(status ?? '');
function isLocked(secret) {
    return ((0,lock/* lockState */.HE)(secret)?.isHeld ?? false) || isUnfinished(secret.metadata.labels?.status);
}
function describeRun(run) {
    if (!run)
        return 'Helm';
    const name = run.workflow ? `run ${run.number} of ${run.workflow}` : `${run.actor ?? 'someone'} at a command line`;
    return run.url ? `${name} (${run.url})` : name;
}
function signOfLife(secret) {
    const { labels, creationTimestamp } = secret.metadata;
    const heartbeat = (0,model_object/* annotationOf */.lW)(secret, release_record/* RecordAnnotation */.ZC.heartbeat);
    if (heartbeat)
        return { at: Date.parse(heartbeat), expiryMs: lock/* lockTiming */.io.takeoverMs };
    const times = [creationTimestamp, ...(secret.metadata.managedFields ?? []).map(({ time }) => time)];
    // An uninstall reuses the deployed record, so its age is that of the last change.
    const at = Math.max(...(labels?.status === 'uninstalling' ? times : times.slice(0, 1)).map((time) => Date.parse(time ?? '') || 0));
    return { at, expiryMs: helmExpiryMs };
}
async function takeOver(session, record, secret, silentMs) {
    const who = describeRun(record.data?.run);
    const annotations = { ...secret.metadata.annotations, [release_record/* RecordAnnotation */.ZC.lock]: `taken-over/${lock/* released */.w2}` };
    const patch = [
        { op: 'test', path: '/metadata/resourceVersion', value: secret.metadata.resourceVersion },
        { op: 'add', path: '/metadata/annotations', value: annotations }
    ];
    const wasPending = isUnfinished(secret.metadata.labels?.status);
    if (wasPending)
        patch.push(...(0,store/* contentPatch */.MZ)((0,release_record/* encodeWithStatus */.Df)({ ...record, secret }, 'failed', 'Interrupted; a later run took over'), 'failed'));
    const address = (0,store/* recordAddress */.ui)(session.release, record.number);
    const taken = (await session.cluster.patch(address, patch).catch((0,api_error/* ignoring */.O_)(404, 409, 422))) ?? (await session.cluster.get(address));
    if (!taken || (0,lock/* lockState */.HE)(taken)?.holder !== 'taken-over')
        return;
    const fate = wasPending ? ', which is now marked failed' : '';
    (0,release_session/* warn */.R8)(session, `Took over from ${who}, silent for ${(0,wording/* formatDuration */.a3)(silentMs)} on revision ${record.number}${fate}.`);
}
/** Returns once this record no longer locks the release. */
async function outlast(session, record) {
    const { cluster, release } = session;
    let secret = record.secret;
    let unchangedSince = performance.now();
    let toldAt = -Infinity;
    while (secret && isLocked(secret)) {
        const { at, expiryMs } = signOfLife(secret);
        const silentMs = Math.max(cluster.connection.now() - at || 0, performance.now() - unchangedSince);
        if (silentMs >= expiryMs)
            return takeOver(session, record, secret, silentMs);
        if (performance.now() - toldAt >= 14_000) {
            toldAt = performance.now();
            const expiry = expiryMs === helmExpiryMs ? ` It counts as abandoned in ${(0,wording/* formatDuration */.a3)(expiryMs - silentMs)}.` : '';
            (0,release_session/* note */.N4)(session, `Waiting for ${describeRun(record.data?.run)}, which holds revision ${record.number}.${expiry}`);
        }
        await (0,signals/* pause */.v7)(500, cluster.signal);
        const next = await cluster.get((0,store/* recordAddress */.ui)(release, record.number));
        if (next?.metadata.resourceVersion !== secret.metadata.resourceVersion)
            unchangedSince = performance.now();
        secret = next;
    }
}
/** The history, once nobody holds the release. After a wait, the session that is returned has its full time again. */
async function waitForTurn(session) {
    let history = await (0,store/* readHistory */.Lu)(session);
    let latest = history.at(-1);
    if (!latest || !isLocked(latest.secret))
        return { history, session };
    const waiting = (0,release_session/* withTimeout */.wj)(session);
    try {
        while (latest && isLocked(latest.secret)) {
            await outlast(waiting, latest);
            history = await (0,store/* readHistory */.Lu)(waiting);
            latest = history.at(-1);
        }
    }
    catch (error) {
        if (!waiting.cluster.signal.aborted || session.cancel.aborted)
            throw error;
        const waited = (0,wording/* formatDuration */.a3)(session.settings.timeout);
        throw new problem/* Refusal */.P_(`After ${waited}, ${describeRun(latest?.data?.run)} still holds revision ${latest?.number}. Nothing was changed. Run again once it has ended.`);
    }
    return { history, session: (0,release_session/* withTimeout */.wj)(session) };
}

// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
;// CONCATENATED MODULE: ./src/plan/digest.ts





function approvedPart({ object, declaredName }) {
    const { data, stringData, ...rest } = object;
    const content = (0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.secret)
        ? { ...rest, keys: Object.keys({ ...data, ...stringData }).sort() }
        : object;
    // Charts put the checksum of a Secret into an annotation, and that would bring its values back in.
    return (0,field_path/* mapStrings */.to)({ ...content, metadata: { ...object.metadata, name: declaredName } }, (text, path) => path.at(-2) === 'annotations' && /checksum|hash/i.test(path.at(-1)) && /^[\da-f]{64}$/.test(text)
        ? ''
        : text);
}
/** In the order of the digest's parts, so that a refusal can say which one differs. */
const differences = [
    'it is for another cluster',
    'it is for another release, namespace or command',
    'the release has changed since',
    'the desired objects differ (manifests, images, vars or labels)',
    'other objects would be deleted'
];
function digestOf(plan, cluster, release) {
    const { target, history, removals } = plan;
    const base = history.at(-1);
    // What is already gone counts as deleted, so that an expiring Job does not shut the gate.
    const deletions = removals.filter(({ action }) => plan.removes && action !== 'keep' && action !== 'protect');
    return [
        cluster.slice(0, 8),
        (0,json/* hashOf */.qQ)([release, target.occasion === 'delete', target.restores?.number]).slice(0, 8),
        `r${base?.number ?? 0}x${(0,json/* hashOf */.qQ)(base?.uid).slice(0, 6)}`,
        [0, 1]
            .map((half) => (0,json/* hashOf */.qQ)([half, target.resources.map((resource) => (0,json/* hashOf */.qQ)(approvedPart(resource))).sort()]))
            .join(''),
        (0,json/* hashOf */.qQ)(deletions.map(({ entry }) => (0,identity/* keyOf */.TN)(entry)).sort())
    ].join('-');
}
function checkGate(expected, actual) {
    if (expected === actual)
        return;
    const [was, is] = [expected.split('-'), actual.split('-')];
    if (was.length !== is.length)
        throw new problem/* Refusal */.P_('Input expect-plan is not a plan-digest. Pass on the output of a dry run unchanged.');
    const revisionIn = (parts) => /^r(\d+)/.exec(parts[2] ?? '')?.[1] ?? '?';
    const reasons = differences
        .map((reason, index) => index === 2 ? `${reason} (planned on revision ${revisionIn(was)}, now at revision ${revisionIn(is)})` : reason)
        .filter((_reason, index) => was[index] !== is[index]);
    throw new problem/* Refusal */.P_(`The approved plan no longer holds: ${reasons.join('; ')}. Nothing was changed. Plan again, and approve the new plan.`);
}

// EXTERNAL MODULE: ./src/plan/inventory.ts
var inventory = __webpack_require__(9887);
// EXTERNAL MODULE: ./src/plan/plan.ts
var plan_plan = __webpack_require__(8720);
// EXTERNAL MODULE: ./src/plan/results.ts
var results = __webpack_require__(5001);
// EXTERNAL MODULE: ./src/preflight/live-state.ts
var live_state = __webpack_require__(2281);
// EXTERNAL MODULE: ./src/preflight/make-plan.ts
var make_plan = __webpack_require__(2337);
// EXTERNAL MODULE: ./src/cluster/known-types.ts
var known_types = __webpack_require__(8069);
// EXTERNAL MODULE: ./src/preflight/removals.ts
var preflight_removals = __webpack_require__(426);
// EXTERNAL MODULE: ./src/model/tags.ts
var tags = __webpack_require__(3552);
// EXTERNAL MODULE: ./src/rollout/observer.ts + 1 modules
var rollout_observer = __webpack_require__(6075);
// EXTERNAL MODULE: ./src/rollout/writer.ts
var writer = __webpack_require__(6854);
;// CONCATENATED MODULE: ./src/rollout/namespace.ts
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












const namespaceAddress = ({ release }) => ({
    type: known_types/* knownTypes */.t.namespace,
    namespace: '',
    name: release.namespace
});
/** The history lives in the namespace, so this one write comes before the lock. */
async function createNamespace(session, plan) {
    const { cluster, release, preview } = session;
    const address = namespaceAddress(session);
    const old = await cluster.get(address);
    if (old?.metadata.deletionTimestamp) {
        const env_1 = { stack: [], error: void 0, hasError: false };
        try {
            (0,release_session/* note */.N4)(session, `Waiting until the old namespace ${release.namespace} is gone.`);
            const observer = __addDisposableResource(env_1, new rollout_observer/* Observer */.n(session), false);
            await (0,writer/* waitUntilGone */.Ly)({ session, observer }, address, old);
        }
        catch (e_1) {
            env_1.error = e_1;
            env_1.hasError = true;
        }
        finally {
            __disposeResources(env_1);
        }
    }
    const declared = plan.steps.find(({ resource }) => resource.key === (0,identity/* keyOf */.TN)((0,identity/* namespaceId */.j1)(release.namespace)));
    const plain = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: release.namespace } };
    const marks = preview && {
        labels: { [tags/* Label */.JU.previewOf]: (0,lock/* previewLabel */.Pg)(preview.repository) },
        annotations: { [tags/* Annotation */.YH.preview]: (0,json/* toJson */.aB)({ ...preview, release: release.name }) }
    };
    const body = declared && !declared.isProvisional ? declared.body : (0,model_object/* withMetadata */.Uz)(plain, declared?.body.metadata ?? marks ?? {});
    await cluster.create(address, body).catch((0,api_error/* ignoring */.O_)(409));
    if (!declared)
        return (0,release_session/* note */.N4)(session, `Created the namespace ${release.namespace}.`);
    const live = await cluster.get(address);
    if (live && declared.resource.directives.mode === 'owned' && !(0,tags/* isOwnedBy */.D0)(live, release)) {
        throw new problem/* Refusal */.P_(`Someone else has just created the namespace ${release.namespace}. Run again to see who owns it.`);
    }
    Object.assign(declared, { live, action: 'apply', isProvisional: false });
}
/** The namespace that this preview created, unless something else has come to live in it. */
async function previewNamespace(session, removals) {
    const { cluster, release, preview } = session;
    const live = preview && (await cluster.get(namespaceAddress(session)).catch((0,api_error/* ignoring */.O_)(403)));
    const mark = (0,model_object/* annotationOf */.lW)(live, tags/* Annotation */.YH.preview);
    const creator = mark === undefined ? undefined : (0,json/* fromJson */.Rf)(mark);
    if (!live ||
        creator?.release !== release.name ||
        (0,lock/* previewLabel */.Pg)(creator.repository) !== (0,lock/* previewLabel */.Pg)(preview.repository))
        return [];
    const removal = {
        entry: { ...(0,identity/* namespaceId */.j1)(release.namespace), mode: 'owned', declared: false },
        type: known_types/* knownTypes */.t.namespace,
        live
    };
    const others = await (0,preflight_removals/* otherReleasesIn */.kV)(session, release.namespace);
    const kept = removals.find(({ action }) => action === 'keep' || action === 'protect')?.entry;
    const resident = others?.length ? `release ${others.join(', ')}` : kept && `${kept.kind}/${kept.name}`;
    if (resident || !others)
        return [
            {
                ...removal,
                action: 'keep',
                reason: resident ? `${resident} is still in it` : 'its other releases cannot be listed'
            }
        ];
    return [{ ...removal, action: 'delete' }];
}

// EXTERNAL MODULE: ./src/commands/lifecycle/converge.ts
var converge = __webpack_require__(6276);
// EXTERNAL MODULE: ./src/plan/hooks.ts
var hooks = __webpack_require__(8707);
// EXTERNAL MODULE: ./src/rollout/removal.ts + 1 modules
var removal = __webpack_require__(2112);
// EXTERNAL MODULE: ./src/rollout/rollout.ts + 2 modules
var rollout_rollout = __webpack_require__(8219);
// EXTERNAL MODULE: ./src/commands/lifecycle/tenure.ts
var lifecycle_tenure = __webpack_require__(8322);
;// CONCATENATED MODULE: ./src/commands/lifecycle/dismantle.ts
var dismantle_addDisposableResource = (undefined && undefined.__addDisposableResource) || function (env, value, async) {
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
var dismantle_disposeResources = (undefined && undefined.__disposeResources) || (function (SuppressedError) {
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












/** The history goes last, so that a killed uninstall can be run again. */
async function dropHistory(session, { lock, ledger, earlier }, home) {
    const closing = (0,lifecycle_tenure/* underLock */.yP)((0,release_session/* forClosing */.hL)(session), lock);
    // Asked for under the lock, so that no deploy can start in a namespace that is about to go.
    if (home)
        await closing.cluster.delete(namespaceAddress(session), home.live?.metadata.uid, 'Background');
    await (0,store/* deleteRecords */.Ih)(home ? (0,release_session/* forClosing */.hL)(session) : closing, earlier);
    if (home ?? ledger.inventory.size === 0)
        return lock.discard();
    ledger.markUninstalled();
    await lock.release(ledger.revision);
}
async function removeNamespace(session, home) {
    const env_1 = { stack: [], error: void 0, hasError: false };
    try {
        const observer = dismantle_addDisposableResource(env_1, new rollout_observer/* Observer */.n(session), false);
        const { resources, leftovers } = await (0,removal/* remove */.T)(session, observer, [home], new Map());
        for (const { message } of leftovers)
            (0,release_session/* warn */.R8)(session, `${message}.`);
        return resources;
    }
    catch (e_1) {
        env_1.error = e_1;
        env_1.hasError = true;
    }
    finally {
        dismantle_disposeResources(env_1);
    }
}
/** Carries out an uninstall, and closes its revision. */
async function dismantle(outer, plan, state, tenure) {
    const env_2 = { stack: [], error: void 0, hasError: false };
    try {
        const { lock, ledger } = tenure;
        const session = (0,lifecycle_tenure/* underLock */.yP)(outer, lock);
        const observer = dismantle_addDisposableResource(env_2, new rollout_observer/* Observer */.n(session), false);
        const rollout = new rollout_rollout/* Rollout */.m({ session, plan, state, observer, ledger, lock });
        const result = (0,outcome/* resultOf */.Bg)('uninstalled');
        const take = ({ resources, leftovers }) => {
            result.resources.push(...resources);
            result.problems.push(...leftovers);
            return leftovers.length === 0;
        };
        const runHooks = async (stage) => {
            const isDone = await rollout.run(plan.steps.filter(({ resource }) => (0,hooks/* stageOf */.gV)(resource, 'delete') === stage));
            if (!isDone)
                Object.assign(result, await rollout.explain());
            return isDone;
        };
        const removeHooks = async () => {
            const hooks = plan.steps.flatMap(({ resource }) => ledger.inventory.get(resource.key) ?? []);
            return take(await (0,removal/* remove */.T)(session, observer, await (0,lifecycle_tenure/* surveyAgain */.Tl)(session, state, new Map(), hooks, { isUninstall: true }), ledger.inventory));
        };
        const homeKey = (0,identity/* keyOf */.TN)((0,identity/* namespaceId */.j1)(session.release.namespace));
        const home = plan.removals.find(({ entry, action }) => (0,identity/* keyOf */.TN)(entry) === homeKey && action === 'delete');
        try {
            const rest = plan.removals.filter((removal) => removal !== home);
            const isDone = (await runHooks('pre')) &&
                take(await (0,removal/* remove */.T)(session, observer, rest, ledger.inventory)) &&
                (await runHooks('post')) &&
                (await removeHooks());
            result.jobs = rollout.summary().jobs;
            if (isDone) {
                await dropHistory(outer, tenure, home);
                if (home)
                    result.resources.push(...(await removeNamespace(outer, home)));
                return result;
            }
        }
        catch (error) {
            result.problems.push(...(0,problem/* problemsOf */.GW)(error));
        }
        ledger.fail(`Uninstall ${(0,converge/* describeFailure */.Ic)(result).replace('F', 'f')}`);
        await (0,lifecycle_tenure/* closeRevision */.O9)(outer, tenure);
        return { ...result, status: 'failed', succeeded: false, revision: lock.number };
    }
    catch (e_2) {
        env_2.error = e_2;
        env_2.hasError = true;
    }
    finally {
        dismantle_disposeResources(env_2);
    }
}

// EXTERNAL MODULE: ./src/commands/lifecycle/undo.ts + 1 modules
var undo = __webpack_require__(7209);
;// CONCATENATED MODULE: ./src/commands/lifecycle/change.ts



















function describePlan(session, plan, planDigest, latest) {
    if (latest && isLocked(latest.secret)) {
        (0,release_session/* warn */.R8)(session, `${describeRun(latest.data?.run)} holds revision ${latest.number}, so this plan may soon be out of date.`);
    }
    const steps = plan.steps.map((step) => (0,results/* stepResult */.G)(step, step.unchecked ? 'unchecked' : 'planned'));
    const { restores } = plan.target;
    const remarks = [
        ...(plan.createsNamespace ? [`The namespace ${session.release.namespace} would be created.`] : []),
        ...(restores ? [`This would restore revision ${restores.number}.`, ...(0,undo/* notUndone */.F4)(session, plan)] : [])
    ];
    return (0,outcome/* resultOf */.Bg)('planned', {
        revision: latest?.number,
        planDigest,
        resources: [...steps, ...(0,converge/* pendingRemovals */.nR)(session, plan)],
        remarks
    });
}
async function execute(session, plan, state, tenure) {
    const { occasion, restores } = plan.target;
    if (occasion === 'delete') {
        session.tell({ type: 'phase', text: `Removing ${(0,wording/* count */.U9)(plan.removals.filter(plan_plan/* isRemoved */.R).length, 'object')}` });
        return dismantle(session, plan, state, tenure);
    }
    const what = restores ? `Restoring revision ${restores.number} as` : 'Deploying';
    session.tell({ type: 'phase', text: `${what} revision ${tenure.lock.number}` });
    const result = await (0,converge/* converge */.cB)(session, plan, state, tenure);
    if (!result.succeeded) {
        tenure.ledger.fail((0,converge/* describeFailure */.Ic)(result));
        return (0,undo/* undoAndClose */.gv)(session, tenure, result);
    }
    await (0,lifecycle_tenure/* closeRevision */.O9)(session, tenure);
    if (restores)
        result.remarks.push([`Rolled back to revision ${restores.number}.`, ...(0,undo/* notUndone */.F4)(session, plan)].join(' '));
    return result;
}
/** The one path for every change: plan on revision N, take N+1 as the lock, execute. If N has moved, plan again. */
async function changeRelease(first, goal, discovery = new cluster_discovery/* Discovery */.T(first.cluster)) {
    const { settings, release, preview } = first;
    for (let session = first;;) {
        const turn = settings.dryRun || goal.isDoomed ? { session, history: await (0,store/* readHistory */.Lu)(session) } : await waitForTurn(session);
        const { history } = turn;
        const latest = history.at(-1);
        session = turn.session;
        if (preview)
            checkIsOwnPreview(history, preview, release);
        (0,plan_history/* checkManaged */.wj)(history, release, settings.adopt);
        // The run before may have added types.
        const state = new live_state/* LiveState */.Y(session, session === first ? discovery : undefined);
        const target = await goal.target(session, state, history);
        if ('status' in target)
            return target;
        const plan = await (0,make_plan/* makePlan */.Cs)(session, state, target, history);
        if (target.occasion === 'delete')
            plan.removals.push(...(await previewNamespace(session, plan.removals)));
        const digest = () => digestOf(plan, session.cluster.connection.identity, release);
        if (settings.expectPlan !== 'none')
            checkGate(settings.expectPlan, digest());
        if (settings.dryRun)
            return describePlan(session, plan, digest(), latest);
        if (latest && !(0,inventory/* needsRevision */.bK)(plan, settings.wait))
            return (0,converge/* confirm */.lJ)(session, plan, state, latest);
        const locking = session;
        const tenure = await (0,lifecycle_tenure/* openRevision */.k3)(session, plan, history, async () => plan.createsNamespace ? createNamespace(locking, plan) : undefined);
        if (!tenure) {
            session = { ...session };
            continue;
        }
        try {
            const calledOff = await goal.reconsider?.();
            if (!calledOff)
                return await execute(session, plan, state, tenure);
            await tenure.lock.discard();
            return calledOff;
        }
        finally {
            tenure.lock.stop();
        }
    }
}

// EXTERNAL MODULE: ./src/manifest/deferred.ts
var deferred = __webpack_require__(2582);
// EXTERNAL MODULE: ./src/manifest/documents.ts
var documents = __webpack_require__(5003);
// EXTERNAL MODULE: ./src/manifest/references.ts
var references = __webpack_require__(9815);
// EXTERNAL MODULE: ./src/plan/names.ts
var plan_names = __webpack_require__(2471);
;// CONCATENATED MODULE: ./src/manifest/bundles/bundle.ts



function isBundle(object) {
    return object.apiVersion.startsWith('kube-release/');
}
const isText = (value) => typeof value === 'string' && value !== '';
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
const words = [listOf(isText), 'a list of text'];
const bundle_packages = [listOf((name) => isText(name) && /^\w\S*$/.test(name)), 'a list of package names'];
const named = [listOf((item) => (0,field_path/* textAt */.$6)(item, 'name') !== undefined), 'a list of items with a name'];
const files = [
    (value) => (0,model_object/* isFields */.Ce)(value) &&
        Object.entries(value).every(([name, text]) => /^\w[\w.-]*$/.test(name) && typeof text === 'string'),
    'a mapping of plain file names to text'
];
const checks = {
    distribution: [(value) => value === 'alpine' || value === 'ubuntu', 'alpine or ubuntu'],
    image: [isText, 'text'],
    include: words,
    preInstallPackages: bundle_packages,
    preInstallScripts: files,
    packages: bundle_packages,
    setupScripts: files,
    cleanupScripts: files,
    files,
    filesFrom: [isText, 'the path of a folder'],
    env: named,
    volumes: named,
    volumeMounts: named,
    allowedEndpoints: words
};
function readBundleSpec({ object, origin }) {
    const spec = (0,field_path/* valueAt */.fK)(object, 'spec') ?? {};
    if (object.apiVersion !== 'kube-release/v1' || object.kind !== 'ScriptBundle' || !(0,model_object/* isFields */.Ce)(spec)) {
        throw new problem/* Refusal */.P_([(0,problem/* problemAt */.l4)(origin, 'Write apiVersion: kube-release/v1, kind: ScriptBundle and a spec mapping.')]);
    }
    const known = Object.keys(checks);
    const problems = [];
    for (const [field, value] of Object.entries(spec)) {
        const check = known.includes(field) ? checks[field] : undefined;
        if (check?.[0](value) || (check && value === null))
            continue;
        const complaint = check ? `must be ${check[1]}.` : `is not a field of ScriptBundle.${(0,problem/* didYouMean */.au)(field, known)}`;
        problems.push((0,problem/* problemAt */.l4)(origin, `spec.${field} ${complaint}`, ['spec', field]));
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    return Object.fromEntries(Object.entries(spec).filter(([, value]) => value !== null));
}
/** A later item replaces an earlier one of the same identity. */
function mergeLists(earlier = [], later = []) {
    const identity = (item) => (0,field_path/* textAt */.$6)(item, 'mountPath') ?? (0,field_path/* textAt */.$6)(item, 'name') ?? item;
    return [...new Map([...earlier, ...later].map((item) => [identity(item), item])).values()];
}
function mergeBundles(earlier, later) {
    const merged = { ...earlier };
    for (const [field, value] of Object.entries(later)) {
        const before = merged[field];
        if (Array.isArray(value))
            merged[field] = mergeLists(before, value);
        else
            merged[field] = (0,model_object/* isFields */.Ce)(value) ? { ...((0,model_object/* isFields */.Ce)(before) && before), ...value } : value;
    }
    return merged;
}

// EXTERNAL MODULE: ./src/model/pod-spec.ts
var pod_spec = __webpack_require__(7660);
// EXTERNAL MODULE: ./src/manifest/directives.ts + 1 modules
var directives = __webpack_require__(3371);
;// CONCATENATED MODULE: ./src/manifest/bundles/egress.ts


const dns = { ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })) };
function ruleFor(endpoint, warn) {
    const isBareV6 = (0,external_node_net_.isIP)(endpoint.replace(/\/\d+$/, '')) === 6;
    const [, bracketed, plain, bits, port] = /^(?:\[([\da-f:.]+)\]|([\w.*-]+))(?:\/(\d+))?(?::(\d+))?$/i.exec(isBareV6 ? endpoint.replace(/^[^/]+/, '[$&]') : endpoint) ?? [];
    const host = bracketed ?? plain ?? '';
    const family = (0,external_node_net_.isIP)(host);
    const width = family === 4 ? 32 : 128;
    const isAddress = family !== 0 && Number(bits ?? 0) <= width;
    const isHostName = family === 0 && /[a-z]/i.test(host) && bits === undefined && port !== undefined;
    if ((!isAddress && !isHostName) || Number(port ?? 1) < 1 || Number(port ?? 1) > 65535) {
        throw new problem/* Refusal */.P_(`"${endpoint}" is not an endpoint. Write 10.0.0.0/8:5432, 10.1.2.3, [fd00::]/8:443 or example.com:443.`);
    }
    if (isHostName)
        warn(`A NetworkPolicy cannot name a host, so ${endpoint} opens port ${port} to every address.`);
    return {
        ...(isAddress && { to: [{ ipBlock: { cidr: `${host}/${bits ?? width}` } }] }),
        ...(port && { ports: [{ protocol: 'TCP', port: Number(port) }] })
    };
}
function egressRules(endpoints, warn) {
    return [dns, ...endpoints.map((endpoint) => ruleFor(endpoint, warn))];
}

;// CONCATENATED MODULE: ./src/manifest/bundles/entry-point.ts
const mountPath = '/scripts';
const entryPointName = 'kube-release-entrypoint.sh';
const quote = (word) => `'${word.replaceAll("'", `'\\''`)}'`;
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
exec 3<&0`;
function install(bundle, packages = []) {
    if (packages.length === 0)
        return [];
    const names = packages.map(quote).join(' ');
    if (bundle.distribution !== 'ubuntu')
        return [`apk add --no-cache ${names}`];
    return ['apt-get update', `env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${names}`];
}
function run(scripts = {}) {
    return Object.entries(scripts).map(([name, text]) => `${text.startsWith('#!') ? '' : 'sh '}${mountPath}/${name}`);
}
/** A POSIX script that takes the container's command as its arguments. */
function entryPoint(bundle) {
    const preparation = [
        ...install(bundle, bundle.preInstallPackages),
        ...run(bundle.preInstallScripts),
        ...install(bundle, bundle.packages),
        ...run(bundle.setupScripts)
    ];
    const cleanup = run(bundle.cleanupScripts);
    return [
        '#!/bin/sh',
        supervisor,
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
    ].join('\n');
}

;// CONCATENATED MODULE: ./src/manifest/bundles/expand.ts









const defaultImages = { alpine: 'alpine:3.22', ubuntu: 'ubuntu:24.04' };
function flatten(name, declared, expansion, trail = []) {
    const manifest = declared.get(name);
    if (!manifest)
        throw new problem/* Refusal */.P_(`There is no ScriptBundle ${name}.${(0,problem/* didYouMean */.au)(name, [...declared.keys()])}`);
    if (trail.includes(name))
        throw new problem/* Refusal */.P_(`ScriptBundles include each other: ${[...trail, name].join(' → ')}.`);
    const { include = [], filesFrom, ...own } = readBundleSpec(manifest);
    const parts = include.map((included) => flatten(included, declared, expansion, [...trail, name]));
    const folder = filesFrom === undefined ? {} : { files: expansion.folders.get(filesFrom) };
    return [...parts, folder, own].reduce(mergeBundles, {});
}
function filesOf(bundle) {
    const files = { [entryPointName]: entryPoint(bundle) };
    for (const group of [bundle.files, bundle.preInstallScripts, bundle.setupScripts, bundle.cleanupScripts]) {
        for (const [name, content] of Object.entries(group ?? {})) {
            if (Object.hasOwn(files, name) && files[name] !== content) {
                throw new problem/* Refusal */.P_(`Two different files would be ${mountPath}/${name}. Rename one.`);
            }
            files[name] = content;
        }
    }
    return files;
}
/** A ConfigMap's keys cannot hold a slash, so the volume maps them back to paths. */
const keyFor = (path) => /^\w[\w.-]*$/.test(path) ? path : `${(0,json/* hashOf */.qQ)(path)}-${path.replace(/[^\w.-]/g, '_')}`;
function configMapFor(name, namespace, files) {
    const data = {};
    const binaryData = {};
    for (const [path, content] of Object.entries(files)) {
        if (typeof content === 'string')
            data[keyFor(path)] = content;
        else
            binaryData[keyFor(path)] = Buffer.from(content).toString('base64');
    }
    // The hash in the name makes a changed script a changed pod template, and leaves old pods their old scripts.
    const metadata = { name: `${name}-scripts-${(0,json/* hashOf */.qQ)([data, binaryData]).slice(0, 10)}`, namespace };
    return {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata,
        data,
        ...(Object.keys(binaryData).length > 0 && { binaryData })
    };
}
/** Rewrites the workload in place, and returns the objects that it now needs. */
function attach(user, name, containerName, bundle, expansion) {
    const template = (0,pod_spec/* podTemplateOf */.D0)(user.object);
    const containers = template ? (0,pod_spec/* containersOf */.Mz)(template.spec) : [];
    const container = containerName ? containers.find((one) => one.name === containerName) : template?.spec.containers[0];
    if (!template || !container) {
        throw new problem/* Refusal */.P_(`There is no container ${containerName ?? 'to run'}.${(0,problem/* didYouMean */.au)(containerName ?? '', containers.map((one) => one.name))}`);
    }
    if (container.image && !container.command && !container.args) {
        throw new problem/* Refusal */.P_(`Give container ${container.name} a command: the bundle replaces its image's entry point.`);
    }
    const namespace = user.object.metadata.namespace || expansion.namespace;
    const files = filesOf(bundle);
    const configMap = configMapFor(name, namespace, files);
    const volume = 'kube-release-scripts';
    const items = Object.keys(files).map((path) => ({ key: keyFor(path), path }));
    container.image ??= bundle.image ?? defaultImages[bundle.distribution ?? 'alpine'];
    container.args = [...(container.command ?? []), ...(container.args ?? [])];
    container.command = ['/bin/sh', `${mountPath}/${entryPointName}`];
    if (bundle.env)
        container.env = mergeLists(bundle.env, container.env);
    container.volumeMounts = mergeLists([...(bundle.volumeMounts ?? []), { name: volume, mountPath: mountPath, readOnly: true }], container.volumeMounts);
    template.spec.volumes = mergeLists([
        ...(bundle.volumes ?? []),
        { name: volume, configMap: { name: configMap.metadata.name, defaultMode: 0o555, items } }
    ], template.spec.volumes);
    const selector = { [tags/* Label */.JU.scripts]: name.length > 63 ? (0,json/* hashOf */.qQ)(name) : name };
    configMap.metadata.labels = selector;
    if (!bundle.allowedEndpoints)
        return [configMap];
    template.metadata = { ...template.metadata, labels: { ...template.metadata?.labels, ...selector } };
    const egress = egressRules(bundle.allowedEndpoints, (message) => expansion.warnings.push((0,problem/* problemAt */.l4)(user.origin, message)));
    const spec = { podSelector: { matchLabels: selector }, policyTypes: ['Egress'], egress };
    return [
        configMap,
        {
            apiVersion: 'networking.k8s.io/v1',
            kind: 'NetworkPolicy',
            metadata: { name: `${name}-egress`, namespace, labels: selector },
            spec
        }
    ];
}
/** Replaces the ScriptBundles by what the workloads that use them need. */
function expandBundles(manifests, expansion) {
    const problems = [];
    const declared = new Map();
    for (const manifest of manifests.filter(({ object }) => isBundle(object))) {
        const { name } = manifest.object.metadata;
        if (declared.has(name))
            problems.push((0,problem/* problemAt */.l4)(manifest.origin, `ScriptBundle/${name} is declared twice. Keep one.`));
        declared.set(name, manifest);
        (0,problem/* collect */.Fo)(problems, () => readBundleSpec(manifest));
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    const others = manifests.filter(({ object }) => !isBundle(object));
    const generated = new Map();
    for (const user of others.filter(({ object }) => (0,model_object/* annotationOf */.lW)(object, `${tags/* prefix */.Pl}scripts`) !== undefined)) {
        const scripts = (0,problem/* collect */.Fo)(problems, () => (0,directives/* readDirectives */.V)(user).scripts);
        if (!scripts)
            continue;
        try {
            const bundle = flatten(scripts.bundle, declared, expansion);
            const origin = {
                file: declared.get(scripts.bundle)?.origin.file ?? '',
                line: declared.get(scripts.bundle)?.origin.line
            };
            for (const object of attach(user, scripts.bundle, scripts.container, bundle, expansion)) {
                generated.set(`${object.kind}/${object.metadata.namespace}/${object.metadata.name}`, { object, origin });
            }
            if ((0,model_object/* annotationOf */.lW)(user.object, tags/* Annotation */.YH.hook)?.includes('delete'))
                throw new problem/* Refusal */.P_('A delete hook cannot use a bundle.');
        }
        catch (error) {
            const path = ['metadata', 'annotations', `${tags/* prefix */.Pl}scripts`];
            problems.push((0,problem/* problemAt */.l4)(user.origin, `ScriptBundle/${scripts.bundle}: ${(0,problem/* messageOf */.bD)(error)}`, path));
        }
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    return [...generated.values(), ...others];
}

// EXTERNAL MODULE: ./src/model/image.ts
var model_image = __webpack_require__(1444);
;// CONCATENATED MODULE: ./src/manifest/images.ts





/** Changes the manifests in place, and returns a line for each change. */
function replaceImages(manifests, rules) {
    if (rules.length === 0)
        return [];
    const changes = [];
    const repositories = new Set();
    const unused = new Set(rules);
    for (const { object } of manifests) {
        for (const container of (0,pod_spec/* podSpecsOf */.pO)(object).flatMap(pod_spec/* containersOf */.Mz)) {
            if (typeof container.image !== 'string')
                continue;
            const before = container.image;
            const { repository, version } = (0,model_image/* splitImage */.s5)(before);
            repositories.add(repository);
            const rule = rules.find(({ from }) => from === (0,model_image/* fullRepository */.gp)(repository));
            if (!rule)
                continue;
            unused.delete(rule);
            container.image = rule.to.repository + (rule.to.version || version);
            const name = object.metadata.name ?? object.metadata.generateName;
            changes.push(`${object.kind}/${name}, container ${container.name}: ${before} → ${container.image}`);
        }
    }
    const found = repositories.size > 0
        ? `The manifests use ${(0,wording/* listSome */.XT)([...repositories], 10)}.`
        : 'The manifests have no containers.';
    (0,problem/* refuseIfAny */.Yb)([...unused].map((rule) => ({
        message: rules.find(({ from }) => from === rule.from) === rule
            ? `Input images: ${rule.text} matches no container. ${found}`
            : `Input images: ${rule.text} names a repository that an earlier item names too. Keep one.`
    })));
    return changes;
}
function addPullSecrets(manifests, names) {
    if (names.length === 0)
        return;
    for (const spec of manifests.flatMap(({ object }) => (0,pod_spec/* podSpecsOf */.pO)(object))) {
        const present = (0,field_path/* listAt */.gT)(spec, 'imagePullSecrets').flatMap((secret) => (0,field_path/* textAt */.$6)(secret, 'name') ?? []);
        spec.imagePullSecrets = [...new Set([...present, ...names])].map((name) => ({ name }));
    }
}

// EXTERNAL MODULE: ./src/manifest/normalize.ts
var normalize = __webpack_require__(4278);
;// CONCATENATED MODULE: ./src/manifest/object-references.ts







function placementIn(object) {
    const isSecret = (0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.secret);
    const isUnder = (path, section) => isSecret && path[0] === section;
    const isCreateOnly = (0,model_object/* annotationOf */.lW)(object, `${tags/* prefix */.Pl}mode`) === 'create-only';
    return {
        secret: (path) => (isUnder(path, 'stringData') || isUnder(path, 'data') ? undefined : references/* secretsOnlyInSecrets */.kN),
        random: (path) => (isCreateOnly && isUnder(path, 'stringData') ? undefined : references/* randomOnlyOnce */.F0),
        ref: (path) => {
            if (isUnder(path, 'data'))
                return 'It gives plain text, and data takes base64. Move it to stringData.';
            const isIdentity = /^(apiVersion|kind|metadata,(name|generateName|namespace|annotations,kube-release\/.*))$/.test(path.filter((step) => typeof step === 'string').join());
            return isIdentity ? 'This field must be known before the deploy starts. Use a variable.' : undefined;
        }
    };
}
/** kustomize's secretGenerator encodes a placeholder before we can see it, and the app would get it as its password. */
function checkEncodedPlaceholders({ object, origin }) {
    const data = (0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.secret) ? (0,field_path/* valueAt */.fK)(object, 'data') : undefined;
    (0,problem/* refuseIfAny */.Yb)(Object.entries((0,model_object/* isFields */.Ce)(data) ? data : {})
        .filter(([, value]) => typeof value === 'string' && !(0,references/* hasReference */.UN)(value) && (0,references/* hasReference */.UN)((0,json/* fromBase64 */.Ey)(value)))
        .map(([key]) => (0,problem/* problemAt */.l4)(origin, `Secret/${object.metadata.name} holds a base64-encoded placeholder in ${key}, which would be deployed as it is. Write a Secret with stringData instead of generating it.`, ['data', key])));
}
function substituteInManifest(manifest, variables) {
    const { object, origin } = manifest;
    checkEncodedPlaceholders(manifest);
    return { origin, object: (0,references/* substitute */.V2)(object, origin, variables, placementIn(object)) };
}

// EXTERNAL MODULE: ./src/model/limits.ts
var limits = __webpack_require__(817);
;// CONCATENATED MODULE: ./src/sources/budget.ts


/** The bytes that one run may still read, over all its sources. */
class Budget {
    #left = limits/* limits */.F.bytes;
    spend(bytes, source) {
        this.#left -= bytes;
        if (this.#left >= 0)
            return;
        throw new problem/* Refusal */.P_(`With ${source}, the manifests pass the limit of ${limits/* limits */.F.bytes / limits/* MiB */.l} MiB. Split them into several releases.`);
    }
}

// EXTERNAL MODULE: ./src/sources/files.ts
var sources_files = __webpack_require__(6109);
// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
;// CONCATENATED MODULE: ./src/sources/download.ts







const isUrl = (item) => /^[a-z][a-z0-9+.-]+:\/\//i.test(item);
/** Without the login and the query, where signed addresses keep their secret. */
const shown = (url) => `${url.protocol}//${url.host}${url.pathname}`;
async function fetchBytes(url, env, signal, hops = 0) {
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url))) {
        throw new problem/* Refusal */.P_(`${shown(url)} is not https, so anyone on the way could change it. Use an https address.`);
    }
    const proxy = proxyFor(url, env);
    const agent = proxy ? await proxyAgent(proxy) : undefined;
    const options = { agent, signal, silenceMs: 30_000, headers: { 'user-agent': 'kube-release' } };
    const { status, headers, body } = await exchange(url, options);
    try {
        if (status >= 300 && status < 400 && headers.location && hops < 10) {
            return await fetchBytes(new URL(headers.location, url), env, signal, hops + 1);
        }
        if (status >= 500 || status === 429 || status === 408)
            throw new Error(`the server answered ${status}`);
        if (status !== 200)
            throw new problem/* Refusal */.P_(`${shown(url)} answered ${status}. Check the address; no token is sent with it.`);
        new Budget().spend(Number(headers['content-length'] ?? 0), shown(url));
        const budget = new Budget();
        const chunks = [];
        for await (const chunk of body) {
            budget.spend(chunk.length, shown(url));
            chunks.push(chunk);
        }
        return Buffer.concat(chunks);
    }
    finally {
        body.destroy();
    }
}
async function download(address, budget, env, signal) {
    const url = URL.parse(address);
    if (!url)
        throw new problem/* Refusal */.P_('Input manifests: an item starts like a URL but is not one. Check it for spaces.');
    const file = shown(url);
    const expected = /^#sha256=([\da-f]{64})$/i.exec(url.hash)?.[1]?.toLowerCase();
    if (url.hash && !expected)
        throw new problem/* Refusal */.P_(`${file}: write its checksum as #sha256= and 64 hexadecimal digits.`);
    const bytes = await (0,p_retry/* default */.Ay)(() => fetchBytes(url, env, signal), {
        retries: 5,
        minTimeout: 250,
        signal,
        shouldRetry: ({ error }) => !(error instanceof problem/* Refusal */.P_) && !isCertificateError(error)
    }).catch((error) => {
        signal.throwIfAborted();
        throw error instanceof problem/* Refusal */.P_ ? error : new problem/* Refusal */.P_(`Cannot download ${file}: ${(0,problem/* messageOf */.bD)(error)}.`);
    });
    budget.spend(bytes.length, file);
    const actual = (0,external_node_crypto_.createHash)('sha256').update(bytes).digest('hex');
    if (expected && actual !== expected) {
        throw new problem/* Refusal */.P_(`${file} has the checksum sha256=${actual}, not the expected ${expected}. Review what changed before you update it.`);
    }
    const text = (0,text_file/* decodeText */.g)(bytes);
    if (/^\s*<(!doctype|html)/i.test(text))
        throw new problem/* Refusal */.P_(`${file} is a web page. Use the address of the raw file.`);
    return { file, text, kind: 'download' };
}

;// CONCATENATED MODULE: ./src/sources/kustomize.ts





/** kustomize prints whole objects and the offending values, which may be Secrets. */
function withoutDumps(stderr) {
    const lines = stderr.split('\n').filter((line) => !line.startsWith('#') && line.trim() !== '');
    return (0,wording/* shorten */.ml)((lines[0] ?? '').replace(/(\{"|map\[|`|\[\d+ \d+ ).*/s, '…'), 1000);
}
async function kustomize(path, env, signal) {
    const file = (0,sources_files/* shownPath */.pS)(path);
    const { succeeded, stdout, stderr } = await (0,program/* runProgram */.m)('kubectl', ['kustomize', (0,external_node_path_.dirname)(path)], {
        env,
        signal,
        whenMissing: `${file} needs kubectl, which is not installed. Add the step azure/setup-kubectl, or see https://kubernetes.io/docs/tasks/tools/.`
    });
    if (succeeded)
        return { file, text: stdout, kind: 'kustomized' };
    const message = `kubectl kustomize failed: ${withoutDumps(stderr)} Run "kubectl kustomize ${(0,external_node_path_.dirname)(file)}" to see all of it.`;
    throw new problem/* Refusal */.P_([{ message, place: { file } }]);
}

;// CONCATENATED MODULE: ./src/sources/manifest-sources.ts




/** The text behind the `manifests` input, in the order given. A file that two items find is read once. */
async function readSources(items, budget, env, signal) {
    const problems = [];
    const isExcluded = (0,sources_files/* exclusionTest */.NP)(items.filter((item) => item.startsWith('!')).map((item) => item.slice(1).trim()));
    const wanted = new Map();
    for (const item of items.filter((one) => !one.startsWith('!'))) {
        if (isUrl(item))
            wanted.set(item, 'url');
        else
            for (const { path, kind } of (0,problem/* collect */.Fo)(problems, () => (0,sources_files/* findFiles */.lY)(item, isExcluded)) ?? [])
                wanted.set(path, kind);
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    const read = async ([path, kind]) => {
        if (kind === 'url')
            return download(path, budget, env, signal);
        if (kind !== 'kustomization')
            return { file: (0,sources_files/* shownPath */.pS)(path), text: (0,sources_files/* readTextFile */.Gu)(path, budget), kind };
        const source = await kustomize(path, env, signal);
        budget.spend(source.text.length, source.file);
        return source;
    };
    const sources = await Promise.all([...wanted].map((item) => read(item).catch((error) => (0,problem/* keepRefusal */._4)(problems, error))));
    (0,problem/* refuseIfAny */.Yb)(problems.slice(0, 10));
    return sources.filter((source) => source !== undefined);
}

;// CONCATENATED MODULE: ./src/commands/targets/reading.ts













function variablesOf({ settings, release, run }, pullRequest) {
    return {
        vars: settings.vars,
        secrets: settings.secrets,
        release: { ...release, commit: run.commit, pr: pullRequest?.toString() },
        allowsMissingSecrets: settings.dryRun
    };
}
async function readManifestsInput(session) {
    const { settings, env, cluster } = session;
    // On a push, finding the pull request takes a request to GitHub, which only a reference to it is worth.
    const variablesFor = async (texts) => variablesOf(session, texts.some((text) => text.includes('release.pr')) || settings.values.length > 0
        ? await session.findPullRequest()
        : undefined);
    const [reading, budget] = [(0,yaml/* newReading */.Rt)(), new Budget()];
    const items = (0,references/* substitute */.V2)(settings.manifests, undefined, await variablesFor(settings.manifests), references/* plainText */.wh);
    const sources = await readSources(items, budget, env, cluster.signal);
    (0,documents/* checkDocumentCount */.Je)(sources);
    const variables = await variablesFor([
        ...sources.map(({ text }) => text),
        settings.notes,
        settings.url ?? '',
        ...settings.set.flat()
    ]);
    const problems = [];
    const manifests = sources.flatMap((source) => {
        const found = (0,problem/* collect */.Fo)(problems, () => {
            const objects = (0,documents/* readManifests */.PX)(source, reading);
            if (!objects)
                (0,release_session/* note */.N4)(session, `Skipped ${source.file}: it has no apiVersion and no kind.`);
            return objects;
        });
        if (!(0,documents/* isOwnText */.e_)(source))
            return found ?? [];
        return (found ?? []).flatMap((manifest) => (0,problem/* collect */.Fo)(problems, () => substituteInManifest(manifest, variables)) ?? []);
    });
    (0,documents/* checkObjectCount */.$Q)(manifests);
    return { manifests, problems, variables, reading, budget };
}
function readBundleFolders(manifests, budget) {
    const problems = [];
    const folders = new Map();
    for (const manifest of manifests.filter(({ object }) => isBundle(object))) {
        const { filesFrom } = (0,problem/* collect */.Fo)(problems, () => readBundleSpec(manifest)) ?? {};
        try {
            if (filesFrom)
                folders.set(filesFrom, (0,sources_files/* readWorkspaceFolder */.WB)(filesFrom, budget));
        }
        catch (error) {
            problems.push(...(0,problem/* problemsOf */.GW)(error).map(({ message }) => (0,problem/* problemAt */.l4)(manifest.origin, message, ['spec', 'filesFrom'])));
        }
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    return folders;
}
/** Applies bundles, images and pull secrets to a copy of the manifests. */
function finishManifests(session, given, { reading, budget }, problems) {
    const { settings, release } = session;
    const clean = given.flatMap(({ object, origin }) => (0,problem/* collect */.Fo)(problems, () => (0,normalize/* normalize */.S8)({ object: structuredClone(object), origin })) ?? []);
    // With objects missing, a bundle or an image that matches nothing would be a false alarm.
    const isWhole = problems.length === 0;
    const expand = () => expandBundles(clean, {
        namespace: release.namespace,
        folders: readBundleFolders(clean, budget),
        warnings: reading.warnings
    });
    const expanded = isWhole ? (0,problem/* collect */.Fo)(problems, expand) : undefined;
    if (!expanded)
        return clean.filter(({ object }) => !isBundle(object) && !object.metadata.annotations?.['kube-release/scripts']);
    for (const change of (0,problem/* collect */.Fo)(problems, () => replaceImages(expanded, settings.images)) ?? [])
        (0,release_session/* note */.N4)(session, `Image of ${change}`);
    addPullSecrets(expanded, settings.imagePullSecrets);
    return expanded;
}

// EXTERNAL MODULE: ./src/commands/targets/typed.ts + 1 modules
var typed = __webpack_require__(5205);
;// CONCATENATED MODULE: ./src/commands/targets/desired.ts
















function leafPaths(value, path = []) {
    return (0,model_object/* isFields */.Ce)(value) ? Object.entries(value).flatMap(([key, item]) => leafPaths(item, [...path, key])) : [path];
}
/** Helm's `--reuse-values` habit hides settings that exist nowhere but in its record. */
function warnOfDroppedValues(session, history, { values }) {
    const revision = (0,plan_history/* lastGood */.mC)(history);
    const setPaths = values.set.map(({ key }) => (0,field_path/* formatPath */.jV)((0,field_path/* parsePath */.Rr)(key) ?? []));
    const isGiven = (path) => values.files.some((file) => (0,field_path/* valueAt */.fK)(file, ...path) !== undefined) ||
        setPaths.some((set) => `${set}.`.replace('[', '.').startsWith(`${(0,field_path/* formatPath */.jV)(path)}.`));
    const dropped = leafPaths(revision?.data ? {} : (revision?.values ?? {})).filter((path) => !isGiven(path));
    if (dropped.length === 0)
        return;
    const { name, namespace } = session.release;
    (0,release_session/* warn */.R8)(session, `Helm deployed this release with values that are not given now, and fall back to the chart's defaults: ${(0,wording/* listSome */.XT)(dropped.map(field_path/* formatPath */.jV), 10)}. See them with: helm -n ${namespace} get values ${name}`);
}
async function chartOf(session, state, history, read) {
    const { settings, release, cluster, env } = session;
    if (!settings.chart)
        return undefined;
    const [{ renderChart }, capabilities] = await Promise.all([
        __webpack_require__.e(/* import() */ 431).then(__webpack_require__.bind(__webpack_require__, 8431)),
        state.discovery.capabilities()
    ]);
    const target = {
        release,
        isUpgrade: (0,plan_history/* lastGood */.mC)(history) !== undefined,
        kubeconfig: toKubeconfig(cluster.connection.access),
        ...capabilities
    };
    const chart = await renderChart(settings.chart, { ...read, settings, target, env, signal: cluster.signal });
    warnOfDroppedValues(session, history, chart);
    return chart;
}
function closingText(input, session, read, resources, problems) {
    const found = [];
    const text = (0,problem/* collect */.Fo)(found, () => (0,references/* substitute */.V2)(session.settings[input] ?? '', undefined, read.variables, { ...references/* plainText */.wh, ref: () => undefined })) ?? '';
    for (const { reference } of problems.length === 0 ? (0,deferred/* referencesIn */.ii)(text) : []) {
        try {
            new plan_names/* Names */.f(resources).find(reference.target, session.release.namespace);
        }
        catch (error) {
            found.push({ message: (0,problem/* messageOf */.bD)(error) });
        }
    }
    problems.push(...found.map(({ message }) => ({ message: `Input ${input}: ${message}` })));
    return text;
}
/** What `deploy` wants: the manifests and the chart. */
async function desiredTarget(session, state, history, read) {
    const { settings, release, preview } = session;
    const problems = [...read.problems];
    const chart = await chartOf(session, state, history, read);
    const manifests = finishManifests(session, [...(chart?.manifests ?? []), ...read.manifests], read, problems);
    (0,documents/* checkObjectCount */.$Q)(manifests);
    for (const problem of read.reading.warnings)
        session.tell({ type: 'warning', problem });
    const all = await (0,typed/* typedResources */.a)(session, state.discovery, manifests, settings.labels, problems);
    if (problems.length === 0 && all.length === 0) {
        throw new problem/* Refusal */.P_('The manifests hold no object. Check the paths; to remove a release, use command: uninstall.');
    }
    if (problems.length === 0 && settings.allowDataLoss !== true)
        (0,inventory/* checkOverlap */.wq)(all, history, (0,plan_history/* knownInventory */.mY)(history, release));
    // Refused at once, so that not even a dry run reaches outside the preview.
    if (preview && strayObjects(all, release).length > 0)
        throw new problem/* Refusal */.P_([...problems, ...strayObjects(all, release)]);
    const occasion = (0,plan_history/* lastGood */.mC)(history) ? 'upgrade' : 'install';
    const { resources, dormant } = (0,typed/* splitByOccasion */.Z)(all, occasion);
    const description = (0,wording/* splitLines */.uz)(settings.description ?? '')[0] || (occasion === 'install' ? 'Install complete' : 'Upgrade complete');
    return {
        occasion,
        resources,
        dormant,
        leftAlone: new Set(dormant.map(({ key }) => key)),
        hooks: (0,hooks/* toStoredHooks */.Bc)(all, release, problems),
        chart: chart?.about,
        description,
        notes: [closingText('notes', session, read, resources, problems), chart?.notes].filter(Boolean).join('\n\n'),
        url: closingText('url', session, read, resources, problems) || undefined,
        problems
    };
}

;// CONCATENATED MODULE: ./src/commands/deploy.ts








async function deploy(session, reconsider) {
    await session.cluster.connection.warmUp(session.cluster.signal);
    const read = await readManifestsInput(session);
    const discovery = new cluster_discovery/* Discovery */.T(session.cluster);
    // Asked now, so that the answers arrive together with the history. A failure shows when they are used.
    for (const { object } of new Map(read.manifests.map((one) => [one.object.apiVersion + one.object.kind, one])).values())
        discovery.exact(object).catch(() => undefined);
    const target = async (current, state, history) => {
        const newer = session.settings.dryRun ? undefined : (0,plan_history/* newerRunThan */.Kq)(session.run, history);
        if (!newer)
            return desiredTarget(current, state, history, read);
        const remark = `A newer run has already deployed: ${describeRun(newer)}. Re-run this job to deploy this commit all the same.`;
        return (0,outcome/* resultOf */.Bg)('skipped', { revision: history.at(-1)?.number, remarks: [remark] });
    };
    return changeRelease(session, { target, reconsider, isDoomed: read.problems.length > 0 }, discovery).catch((error) => {
        // Whatever else went wrong, what is known to be wrong with the files is still said.
        throw read.problems.length > 0 ? new problem/* Refusal */.P_([...new Set([...read.problems, ...(0,problem/* problemsOf */.GW)(error)])]) : error;
    });
}

// EXTERNAL MODULE: ./src/commands/targets/stored.ts
var stored = __webpack_require__(3900);
;// CONCATENATED MODULE: ./src/commands/uninstall.ts







/** A missing release is success. A preview that was killed before its first record may still have left its namespace. */
async function withoutHistory(session, target) {
    const { release, settings, cluster } = session;
    const removals = await previewNamespace(session, []);
    const planDigest = digestOf({ target, history: [], removals, removes: true }, cluster.connection.identity, release);
    if (settings.expectPlan !== 'none')
        checkGate(settings.expectPlan, planDigest);
    const remarks = [`There is no release ${release.name} in namespace ${release.namespace}.`];
    if (settings.dryRun)
        return (0,outcome/* resultOf */.Bg)('planned', {
            remarks,
            planDigest,
            resources: removals.flatMap((removal) => (0,results/* removalResult */.s)(removal, 'planned'))
        });
    return (0,outcome/* resultOf */.Bg)('uninstalled', { remarks, resources: removals[0] ? await removeNamespace(session, removals[0]) : [] });
}
async function uninstall(session, reconsider) {
    await session.cluster.connection.warmUp(session.cluster.signal);
    const target = async (current, state, history) => {
        const empty = await (0,stored/* emptyTarget */.T)(current, state, history);
        return history.length > 0 ? empty : ((await reconsider?.()) ?? withoutHistory(current, empty));
    };
    return changeRelease(session, { target, reconsider });
}

;// CONCATENATED MODULE: ./src/commands/preview.ts





/** Events arrive out of order, so the pull request's state now decides, and is asked for again under the lock. */
async function deployPreview(session, pullRequest, event, askState) {
    const stateNow = () => askState(pullRequest.number);
    const skipped = (why) => (0,outcome/* resultOf */.Bg)('skipped', { remarks: [`Pull request ${pullRequest.number} ${why}.`] });
    const unlessOpen = async () => (await stateNow()) === 'open' ? skipped('is open again, so its preview stays') : undefined;
    const tearDown = async (current) => (await unlessOpen()) ?? uninstall(current, unlessOpen);
    if (pullRequest.isClosed)
        return tearDown(session);
    checkFork(pullRequest, event, session.settings.allowForkPreview);
    const closed = skipped('is closed');
    const unlessClosed = async () => ((await stateNow()) === 'closed' ? closed : undefined);
    const result = (await unlessClosed()) ?? (await deploy(session, unlessClosed));
    if (result !== closed)
        return result;
    (0,release_session/* note */.N4)(session, `Pull request ${pullRequest.number} has been closed, so its preview is not deployed.`);
    const removal = await tearDown((0,release_session/* withTimeout */.wj)(session));
    return removal.succeeded && removal.resources.length === 0 ? closed : removal;
}

;// CONCATENATED MODULE: ./src/commands/rollback.ts




function rollback(session) {
    const { release, settings } = session;
    return changeRelease(session, {
        target: (current, state, history) => {
            if (history.length === 0)
                throw new problem/* Refusal */.P_(`There is no release ${release.name} in namespace ${release.namespace}. Check both names.`);
            return (0,stored/* restoredTarget */.Q)(current, state, history, (0,plan_history/* rollbackTarget */.es)(history, settings.revision));
        }
    });
}

// EXTERNAL MODULE: ./src/manifest/stored.ts
var manifest_stored = __webpack_require__(8122);
// EXTERNAL MODULE: ./src/plan/address.ts
var address = __webpack_require__(1651);
// EXTERNAL MODULE: ./src/plan/diff.ts
var diff = __webpack_require__(8256);
;// CONCATENATED MODULE: ./src/commands/status.ts







async function status_status(session) {
    const { release, settings, cluster } = session;
    const history = await (0,store/* readHistory */.Lu)(session);
    if (history.length === 0) {
        return (0,outcome/* resultOf */.Bg)('not-found', {
            history: [],
            remarks: [`There is no release ${release.name} in namespace ${release.namespace}.`]
        });
    }
    const revision = history.find(({ number }) => number === (settings.revision ?? history.at(-1)?.number));
    if (!revision) {
        throw new problem/* Refusal */.P_(`Revision ${settings.revision} is not in the history, which has ${history.map(({ number }) => number).join(', ')}.`);
    }
    const objects = [...(0,manifest_stored/* storedManifests */.Go)(revision), ...(0,manifest_stored/* storedHooks */.ub)(revision)].map(({ object }) => object);
    objects.forEach(cluster.manner.onObject);
    const declared = [...(0,plan_history/* knownInventory */.mY)([revision], release).values()].filter((entry) => entry.declared);
    return (0,outcome/* resultOf */.Bg)(revision.status, {
        succeeded: true,
        revision: revision.number,
        notes: revision.notes || undefined,
        url: (0,address/* addressOf */.c)(objects),
        resources: declared.map(({ apiVersion, kind, namespace, name }) => ({
            apiVersion,
            kind,
            namespace,
            name,
            change: 'unchanged',
            state: 'recorded',
            details: []
        })),
        manifest: (0,manifest_stored/* writeManifest */.HN)(objects.map((object) => (0,diff/* withHiddenValues */.VV)(object))),
        history: history.map((one) => ({
            revision: one.number,
            status: one.status,
            description: one.description,
            deployedAt: one.lastDeployed,
            commit: one.data?.run.commit ?? ''
        }))
    });
}

;// CONCATENATED MODULE: ./src/commands/sweep.ts













/** `skipsLatest` leaves out a revision that this run has just opened. */
async function readPreview(session, release, skipsLatest = false) {
    const history = (await (0,store/* readHistory */.Lu)({ ...session, release })).slice(0, skipsLatest ? -1 : undefined);
    const latest = history.at(-1);
    const preview = history.findLast(({ data }) => data)?.data?.preview;
    return (latest && preview && { release, preview, deployedAt: Date.parse(latest.confirmation?.at ?? latest.lastDeployed) });
}
async function findPreviews(session, repository) {
    const { cluster, settings, release } = session;
    const selector = { labelSelector: `${tags/* Label */.JU.previewOf}=${(0,lock/* previewLabel */.Pg)(repository)}` };
    const recordsIn = (namespace) => cluster.metadata({ type: known_types/* knownTypes */.t.secret, namespace }, selector);
    const namespaces = settings.namespace
        ? []
        : ((await cluster.metadata({ type: known_types/* knownTypes */.t.namespace, namespace: '' }, selector).catch((0,api_error/* ignoring */.O_)(403))) ?? []);
    const records = await recordsIn(settings.namespace ?? '').catch((error) => {
        if (!(0,api_error/* isDenied */.GZ)(error) || settings.namespace)
            throw error;
        (0,release_session/* warn */.R8)(session, `This account may not list Secrets in all namespaces, so only ${release.namespace} and the previews' own namespaces are swept.`);
        return recordsIn(release.namespace);
    });
    const found = new Map();
    for (const { name, annotations, creationTimestamp } of namespaces) {
        const { release: releaseName, ...preview } = (0,json/* fromJson */.Rf)(annotations?.[tags/* Annotation */.YH.preview] ?? '{}');
        if (releaseName)
            found.set(`${name}/${releaseName}`, {
                release: { name: releaseName, namespace: name },
                preview,
                deployedAt: Date.parse(creationTimestamp ?? '')
            });
    }
    const releases = new Set([
        ...found.keys(),
        ...(records ?? []).map(({ namespace, labels }) => `${namespace}/${labels?.name}`)
    ]);
    await Promise.all([...releases].map(async (key) => {
        const [namespace = '', name = ''] = key.split('/');
        const stored = await readPreview(session, { name, namespace });
        if (stored)
            found.set(key, stored);
    }));
    return [...found.values()].filter(({ preview }) => preview.repository.toLowerCase() === repository.toLowerCase() &&
        (settings.release ?? preview.base) === preview.base);
}
async function sweep(session, askState) {
    const { settings, run, cluster } = session;
    if (!run.repository)
        throw new problem/* Refusal */.P_('sweep runs only in a GitHub workflow, which tells it the repository.');
    const reasonFor = async ({ preview, deployedAt, release }) => {
        const state = await askState(preview.pullRequest);
        const reason = sweepReason(state, cluster.connection.now() - deployedAt, settings.previewTtl);
        if (!state && !reason)
            (0,release_session/* warn */.R8)(session, `Kept ${release.name}: the state of pull request ${preview.pullRequest} could not be learned.`);
        return reason;
    };
    const sweepOne = async (found) => {
        const { release, preview } = found;
        const reason = await reasonFor(found);
        if (!reason)
            return [];
        (0,release_session/* note */.N4)(session, `${settings.dryRun ? 'Would remove' : 'Removing'} ${release.name}: ${reason}.`);
        const reconsider = async () => (await reasonFor((await readPreview(session, release, true)) ?? found)) ? undefined : (0,outcome/* resultOf */.Bg)('skipped');
        const result = await uninstall({ ...session, release, preview }, reconsider).catch((error) => (0,outcome/* resultOf */.Bg)('failed', { problems: (0,problem/* problemsOf */.GW)(error) }));
        return result.status === 'skipped'
            ? []
            : [{ release, preview, result: { ...result, remarks: [`${release.name}: ${reason}.`] } }];
    };
    const previews = await findPreviews(session, run.repository);
    const swept = (await (0,p_limit/* default */.A)(5).map(previews, sweepOne)).flat();
    const results = swept.map(({ result }) => result);
    const gone = results.filter(({ succeeded }) => succeeded).length;
    const whenDone = settings.dryRun ? 'planned' : swept.length > 0 ? 'uninstalled' : 'unchanged';
    return (0,outcome/* resultOf */.Bg)(gone === swept.length ? whenDone : 'failed', {
        swept,
        resources: results.flatMap(({ resources }) => resources),
        problems: results.flatMap(({ problems }) => problems),
        failures: results.flatMap(({ failures }) => failures),
        remarks: [
            `${settings.dryRun ? 'Would remove' : 'Removed'} ${gone} of ${(0,wording/* count */.U9)(previews.length, 'preview')}.`,
            ...results.flatMap(({ remarks }) => remarks)
        ]
    });
}

;// CONCATENATED MODULE: ./src/commands/run-command.ts















const commands = {
    deploy: async (session, { findPullRequest, event, askState }) => {
        const pullRequest = session.preview && (await findPullRequest());
        return pullRequest ? deployPreview(session, pullRequest, event, askState) : deploy(session);
    },
    rollback: rollback,
    uninstall: (session) => uninstall(session),
    status: status_status,
    sweep: (session, { askState }) => sweep(session, askState)
};
async function previewOf({ settings, run, findPullRequest }) {
    if (!settings.preview || settings.command === 'sweep')
        return undefined;
    const pullRequest = (await findPullRequest())?.number;
    if (!pullRequest || !run.repository)
        throw new problem/* Refusal */.P_('preview needs a pull request, and this run has none. Run it on pull_request, or set pull-request.');
    const environment = settings.environment && (0,names/* previewEnvironment */._)(settings.environment, pullRequest);
    return { repository: run.repository, pullRequest, base: settings.release ?? '', environment };
}
async function connect({ kubeconfig, env, event, findPullRequest }, redactor) {
    try {
        return await Connection.open(loadAccess(kubeconfig, env), env, (secret) => redactor.hide(secret));
    }
    catch (error) {
        const isFork = error instanceof NoCredentials && event === 'pull_request' && (await findPullRequest())?.isFork;
        throw isFork ? new problem/* Refusal */.P_(forkHasNoCredentials) : error;
    }
}
/** Runs one command to its end, whatever happens. Everything that leaves has passed the one redactor. */
async function runCommand(invocation, handler = commands[invocation.settings.command]) {
    const started = performance.now();
    const { settings, run, env, cancel } = invocation;
    const redactor = new Redactor();
    for (const secret of [...settings.secrets.values(), settings.githubToken ?? ''])
        redactor.hide(secret);
    const warnings = new Map();
    const tell = (progress) => {
        if (progress.type === 'warning') {
            const key = JSON.stringify(progress.problem);
            if (warnings.has(key))
                return;
            warnings.set(key, progress.problem);
        }
        invocation.tell(redactor.progress(progress));
    };
    const release = { name: settings.release ?? '', namespace: settings.namespace ?? '' };
    let connection;
    let result;
    try {
        const preview = await previewOf(invocation);
        if (preview)
            release.name = (0,names/* previewName */.g)(preview.base, preview.pullRequest);
        if (preview)
            release.namespace ||= release.name;
        connection = await connect(invocation, redactor);
        release.namespace ||= connection.access.namespace || 'default';
        redactor.allow(release.name, release.namespace);
        tell({ type: 'connected', release, cluster: connection.authority });
        const cluster = new cluster_cluster/* Cluster */.d2(connection, { signal: cancel, onObject: (object) => redactor.learn(object) });
        const findPullRequest = async () => (await invocation.findPullRequest())?.number;
        result = await handler((0,release_session/* withTimeout */.wj)({ settings, release, run, preview, findPullRequest, cluster, env, tell, cancel }), invocation);
    }
    catch (error) {
        result = (0,outcome/* resultOf */.Bg)('failed', { problems: (0,problem/* problemsOf */.GW)(error) });
    }
    const isTimeout = result.problems.some(({ message }) => message.includes('Timed out'));
    if (isTimeout && connection?.lastFault)
        result.problems.push({ message: `The cluster's last answer was a fault: ${connection.lastFault}` });
    const { command, dryRun } = settings;
    const durationMs = performance.now() - started;
    return redactor.outcome({
        ...result,
        command,
        dryRun,
        release,
        commit: run.commit,
        durationMs,
        cancelled: cancel.aborted,
        warnings: [...warnings.values()]
    });
}


/***/ }),

/***/ 3900:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Q: () => (/* binding */ restoredTarget),
/* harmony export */   T: () => (/* binding */ emptyTarget)
/* harmony export */ });
/* harmony import */ var _manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4278);
/* harmony import */ var _manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8122);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(8507);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3552);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(1017);
/* harmony import */ var _plan_history_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(3547);
/* harmony import */ var _plan_inventory_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(9887);
/* harmony import */ var _typed_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(5205);










const hooksFor = (revision, occasion) => (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .storedHooks */ .ub)(revision).filter(({ object }) => (0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .annotationOf */ .lW)(object, _model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Annotation */ .YH.hook)?.includes(occasion));
async function toResources(session, state, manifests, problems) {
    const clean = manifests.flatMap((manifest) => (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .collect */ .Fo)(problems, () => (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .normalize */ .S8)(manifest)) ?? []);
    return (0,_typed_js__WEBPACK_IMPORTED_MODULE_6__/* .typedResources */ .a)(session, state.discovery, clean, {}, problems);
}
/** What `rollback` wants. `mayDelete` narrows what goes of the objects that the revision lacks. */
async function restoredTarget(session, state, history, revision, mayDelete = () => true) {
    const problems = [];
    const inventory = (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_4__/* .knownInventory */ .mY)(history, session.release);
    // Helm's manifests also hold Jobs, CRDs and Namespaces.
    const manifests = (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .storedManifests */ .Go)(revision).filter(({ object }) => (0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_5__/* .isRestorable */ .qX)({ ...object, mode: 'owned' }));
    const stored = await toResources(session, state, [...manifests, ...hooksFor(revision, 'rollback')], problems);
    const isStillOurs = (resource) => resource.directives.hook !== undefined || (0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_5__/* .isRestorable */ .qX)(inventory.get(resource.key) ?? (0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_5__/* .entryFor */ .cy)(resource));
    const { resources } = (0,_typed_js__WEBPACK_IMPORTED_MODULE_6__/* .splitByOccasion */ .Z)(stored.filter(isStillOurs), 'rollback');
    // What only a failed run adopted was there before, and is not the rollback's to delete.
    const everGood = new Set(history
        .filter(_plan_history_js__WEBPACK_IMPORTED_MODULE_4__/* .isGood */ .Kg)
        .flatMap((good) => [...(0,_plan_history_js__WEBPACK_IMPORTED_MODULE_4__/* .knownInventory */ .mY)([good], session.release)].flatMap(([key, { declared }]) => (declared ? key : []))));
    const staying = [...inventory.values()].filter((entry) => !(0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_5__/* .isRestorable */ .qX)(entry) || !mayDelete(entry) || (entry.createdIn === undefined && !everGood.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .keyOf */ .TN)(entry))));
    const { description, command } = session.settings;
    return {
        occasion: 'rollback',
        resources,
        dormant: [],
        leftAlone: new Set(staying.map(_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .keyOf */ .TN)),
        hooks: revision.hooks,
        chart: revision.chart,
        description: (command === 'rollback' && (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_9__/* .splitLines */ .uz)(description ?? '')[0]) || `Rollback to ${revision.number}`,
        notes: revision.notes,
        restores: revision,
        problems: problems.map((problem) => ({
            ...problem,
            message: `Revision ${revision.number} cannot be restored. ${problem.message}`
        }))
    };
}
/** What `uninstall` wants: nothing, but for the hooks that it runs. */
async function emptyTarget(session, state, history) {
    const problems = [];
    const good = (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_4__/* .lastGood */ .mC)(history);
    const { resources } = (0,_typed_js__WEBPACK_IMPORTED_MODULE_6__/* .splitByOccasion */ .Z)(await toResources(session, state, good ? hooksFor(good, 'delete') : [], problems), 'delete');
    const chart = history.at(-1)?.chart;
    return {
        occasion: 'delete',
        resources,
        dormant: [],
        leftAlone: new Set(),
        hooks: [],
        chart,
        description: 'Uninstall',
        notes: '',
        problems
    };
}


/***/ }),

/***/ 5205:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  Z: () => (/* binding */ splitByOccasion),
  a: () => (/* binding */ typedResources)
});

// EXTERNAL MODULE: external "node:crypto"
var external_node_crypto_ = __webpack_require__(7598);
// EXTERNAL MODULE: ./src/cluster/api-error.ts
var api_error = __webpack_require__(4165);
// EXTERNAL MODULE: ./src/model/definition.ts
var definition = __webpack_require__(7416);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/object.ts
var model_object = __webpack_require__(7278);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/manifest/directives.ts + 1 modules
var manifest_directives = __webpack_require__(3371);
;// CONCATENATED MODULE: ./src/manifest/resources.ts






function toResource(manifest, setting, defined) {
    const { origin } = manifest;
    const directives = (0,manifest_directives/* readDirectives */.V)(manifest);
    const { apiVersion, kind, metadata } = manifest.object;
    const declaredName = metadata.name ?? metadata.generateName;
    const served = setting.findType(manifest.object);
    const type = typeof served === 'string' ? defined.find((own) => own.apiVersion === apiVersion && own.kind === kind) : served;
    if (!type)
        throw new problem/* Refusal */.P_([(0,problem/* problemAt */.l4)(origin, `${kind}/${declaredName}: ${served}`, ['apiVersion'])]);
    const placed = (0,model_object/* omit */.cJ)(metadata, (key) => key === 'namespace');
    if (type.namespaced)
        placed.namespace = metadata.namespace || setting.release.namespace;
    const isGenerated = metadata.name === undefined;
    if (isGenerated) {
        if (!(0,kinds/* isKind */.VF)(type, kinds/* Kind */.b8.job, kinds/* Kind */.b8.pod) || directives.mode !== 'owned') {
            throw new problem/* Refusal */.P_([
                (0,problem/* problemAt */.l4)(origin, 'generateName is for owned Jobs and Pods only. Use name.', ['metadata', 'generateName'])
            ]);
        }
        // Named here and not by the server, so that the history lists it before it exists and a retry cannot start a second.
        placed.name = declaredName.slice(0, 58) + setting.nameSuffix();
    }
    const isOurs = directives.mode !== 'patch' && directives.mode !== 'external';
    const object = (0,model_object/* withMetadata */.Uz)({ ...manifest.object, metadata: placed }, { labels: isOurs ? setting.labels : {} });
    const id = (0,identity/* idOf */.TH)(object);
    directives.runsAlways ||= isGenerated || (directives.hook !== undefined && (0,kinds/* isKind */.VF)(type, kinds/* Kind */.b8.job, kinds/* Kind */.b8.pod));
    return { object, origin, id, key: (0,identity/* keyOf */.TN)(id), declaredName, type, isServed: type === served, directives };
}
/** Gives each manifest its type, namespace and identity. What is wrong goes to `problems`, and the rest is returned. */
function toResources(manifests, setting, problems) {
    const defined = manifests.flatMap(({ object }) => (0,definition/* typesDefinedBy */.u)(object));
    const byName = new Map();
    for (const manifest of manifests) {
        const resource = (0,problem/* collect */.Fo)(problems, () => toResource(manifest, setting, defined));
        if (!resource)
            continue;
        const declaredKey = (0,identity/* keyOf */.TN)({ ...resource.id, name: resource.declaredName });
        const first = byName.get(declaredKey);
        if (!first)
            byName.set(declaredKey, resource);
        else {
            const places = `${(0,problem/* formatPlace */.dE)(first.origin)} and ${(0,problem/* formatPlace */.dE)(resource.origin)}`;
            problems.push((0,problem/* problemAt */.l4)(resource.origin, `${resource.id.kind}/${resource.declaredName} is declared twice, in ${places}. Keep one.`));
        }
    }
    return [...byName.values()];
}

// EXTERNAL MODULE: ./src/plan/hooks.ts
var hooks = __webpack_require__(8707);
;// CONCATENATED MODULE: ./src/commands/targets/typed.ts





const kindKey = ({ apiVersion, kind }) => `${apiVersion} ${kind}`;
/** Kubernetes' own alphabet for generated names, which spells no words. */
const alphabet = 'bcdfghjklmnpqrstvwxz2456789';
const nameSuffix = () => Array.from({ length: 5 }, () => alphabet[(0,external_node_crypto_.randomInt)(alphabet.length)]).join('');
/** Looks up each manifest's kind on the server. */
async function typedResources(session, discovery, manifests, labels, problems) {
    const kinds = new Map(manifests.map(({ object }) => [kindKey(object), object]));
    const defined = new Set(manifests.flatMap(({ object }) => (0,definition/* typesDefinedBy */.u)(object)).map(kindKey));
    const lookUp = async ([key, id]) => {
        try {
            return [key, (await discovery.exact(id)) ?? (defined.has(key) ? '' : await discovery.whyMissing(id))];
        }
        catch (error) {
            if (!(error instanceof api_error/* ApiError */.hD))
                throw error;
            return [key, `The API ${id.apiVersion} does not answer: ${error.message}`];
        }
    };
    const types = new Map(await Promise.all([...kinds].map(lookUp)));
    for (const { object } of manifests)
        session.cluster.manner.onObject(object);
    const setting = {
        release: session.release,
        labels,
        nameSuffix,
        findType: (id) => types.get(kindKey(id)) ?? ''
    };
    return toResources(manifests, setting, problems).filter((resource) => !(0,hooks/* isTestHook */._$)(resource));
}
function splitByOccasion(all, occasion) {
    const fires = (resource) => (0,hooks/* stageOf */.gV)(resource, occasion) !== undefined;
    return { resources: all.filter(fires), dormant: all.filter((resource) => !fires(resource)) };
}


/***/ }),

/***/ 8447:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  n: () => (/* binding */ assess),
  I: () => (/* binding */ looksReady)
});

// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
// EXTERNAL MODULE: ./src/model/json.ts
var json = __webpack_require__(7979);
// EXTERNAL MODULE: ./src/health/verdict.ts
var health_verdict = __webpack_require__(415);
;// CONCATENATED MODULE: ./src/health/custom-resource.ts



/** How long a controller gets to write its first status. Many custom resources never get one. */
const graceMs = 3000;
const causeFrom = (condition) => [
    { key: condition.type, text: (0,health_verdict/* describeCondition */.pu)(condition), patienceMs: health_verdict/* Patience */.i3.endless }
];
function assessCustomResource(object, scene) {
    const types = ['Stalled', 'Reconciling', 'Ready'];
    const [stalled, reconciling, readiness] = types.map((type) => (0,health_verdict/* conditionOf */.rI)(object, type));
    const hasStaleReady = !readiness && (0,field_path/* listAt */.gT)(object, 'status', 'conditions').some((item) => (0,field_path/* textAt */.$6)(item, 'type') === 'Ready');
    if ((0,health_verdict/* isStatusStale */.uU)(object))
        return (0,health_verdict/* notObserved */.MA)();
    if (stalled?.status === 'True')
        return (0,health_verdict/* failed */.gz)('stalled', causeFrom(stalled));
    if (reconciling?.status === 'True')
        return (0,health_verdict/* pending */.Ub)('reconciling', causeFrom(readiness?.status === 'False' ? readiness : reconciling));
    if (hasStaleReady)
        return (0,health_verdict/* notObserved */.MA)();
    if (readiness && readiness.status !== 'True')
        return (0,health_verdict/* pending */.Ub)('not ready', causeFrom(readiness));
    const isCertain = readiness && (readiness.observedGeneration ?? (0,field_path/* valueAt */.fK)(object, 'status', 'observedGeneration')) !== undefined;
    const isFirst = readiness && object.metadata.generation === 1;
    const summary = readiness ? 'ready' : 'no Ready condition';
    return (0,health_verdict/* ready */.Gc)(summary, { hold: { key: 'grace', ms: scene.isFresh && !isCertain && !isFirst ? graceMs : 0 } });
}
/** Whether a `ready-when` or `failed-when` holds, and what was found. */
function runTest(test, object) {
    if ((0,health_verdict/* isStatusStale */.uU)(object))
        return { holds: false, found: 'its status is from an older generation' };
    if ('condition' in test) {
        const condition = (0,health_verdict/* conditionOf */.rI)(object, test.condition);
        const holds = String(condition?.status).toLowerCase() === test.status.toLowerCase();
        return { holds, found: condition ? (0,health_verdict/* describeCondition */.pu)(condition) : `it has no current ${test.condition} condition` };
    }
    const value = (0,field_path/* valueAt */.fK)(object, ...test.path);
    const text = typeof value === 'string' ? value : (0,json/* toJson */.aB)(value);
    return { holds: text === test.value, found: value === undefined ? 'the field is not set' : `the field is ${text}` };
}

// EXTERNAL MODULE: ./src/model/object.ts
var model_object = __webpack_require__(7278);
// EXTERNAL MODULE: ./src/model/tags.ts
var tags = __webpack_require__(3552);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/health/pod-set.ts
var pod_set = __webpack_require__(7304);
;// CONCATENATED MODULE: ./src/health/daemon-set.ts





function assessDaemonSet(set, scene) {
    if (!(0,health_verdict/* isObserved */.XJ)(set))
        return (0,health_verdict/* notObserved */.MA)();
    const { desiredNumberScheduled = 0, currentNumberScheduled = 0, updatedNumberScheduled = 0, numberAvailable = 0 } = set.status ?? {};
    if (desiredNumberScheduled === 0)
        return (0,health_verdict/* passed */.bF)('No node matches it, so it runs no pod.');
    const heldBack = set.spec?.updateStrategy?.type === 'OnDelete' ? currentNumberScheduled - updatedNumberScheduled : 0;
    const wanted = desiredNumberScheduled - heldBack;
    const isUpdated = updatedNumberScheduled >= wanted;
    const generation = (0,model_object/* annotationOf */.lW)(set, tags/* Annotation */.YH.templateGeneration);
    // After a change and its undoing, a pod of an earlier generation is current again.
    const isCurrent = (pod) => (isUpdated && heldBack === 0) || pod.metadata.labels?.['pod-template-generation'] === generation;
    const verdict = (0,pod_set/* assessPodSet */.W)({
        workload: set,
        creator: set,
        wanted,
        available: Math.min(numberAvailable, updatedNumberScheduled),
        isComplete: isUpdated && numberAvailable >= wanted,
        pods: scene.podsOf(set),
        isCurrent
    }, scene);
    const note = `Its update strategy is OnDelete, which leaves ${(0,wording/* count */.U9)(heldBack, 'pod')} at the old revision.`;
    return verdict.state === 'ready' && heldBack > 0 ? { ...verdict, note } : verdict;
}

// EXTERNAL MODULE: ./src/model/pod-spec.ts
var pod_spec = __webpack_require__(7660);
;// CONCATENATED MODULE: ./src/health/deployment.ts






function templateOf(object) {
    const { metadata, spec } = (0,pod_spec/* podTemplateOf */.D0)(object) ?? {};
    return [spec, metadata?.annotations, (0,model_object/* omit */.cJ)(metadata?.labels, (label) => label === 'pod-template-hash')];
}
function currentSetOf(deployment, sets) {
    const revision = (0,model_object/* annotationOf */.lW)(deployment, tags/* Annotation */.YH.deploymentRevision);
    return (sets.find((set) => (0,json/* isSameJson */.TL)(templateOf(set), templateOf(deployment))) ??
        // An admission webhook may have changed the ReplicaSet's template.
        sets.find((set) => (0,model_object/* annotationOf */.lW)(set, tags/* Annotation */.YH.deploymentRevision) === revision));
}
function assessDeployment(deployment, scene) {
    if (deployment.spec?.paused)
        return (0,health_verdict/* passed */.bF)('It is paused, so no change is rolled out until it is resumed.');
    if (!(0,health_verdict/* isObserved */.XJ)(deployment))
        return (0,health_verdict/* notObserved */.MA)();
    const wanted = deployment.spec?.replicas ?? 1;
    const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
    const isComplete = updatedReplicas >= wanted && replicas <= updatedReplicas && availableReplicas >= wanted;
    if (isComplete && wanted === 0)
        return (0,health_verdict/* ready */.Gc)('scaled to 0');
    const sets = scene.replicaSetsOf(deployment);
    const current = currentSetOf(deployment, sets ?? []);
    const pods = sets && scene.podsOf(deployment) && sets.flatMap((set) => scene.podsOf(set) ?? []);
    const verdict = (0,pod_set/* assessPodSet */.W)({
        workload: deployment,
        creator: sets ? current : deployment,
        wanted,
        available: Math.max(0, availableReplicas - (replicas - updatedReplicas)),
        isComplete,
        pods,
        isCurrent: (pod) => pod.metadata.ownerReferences?.some(({ uid }) => uid === current?.metadata.uid) ?? false
    }, scene);
    // The condition outlives the rollout that earned it.
    const progress = (0,health_verdict/* conditionOf */.rI)(deployment, 'Progressing');
    const hasGivenUp = progress?.reason === 'ProgressDeadlineExceeded' && Date.parse(progress.lastUpdateTime ?? '') > scene.startedAt;
    if (verdict.state === 'pending' && hasGivenUp) {
        const text = `It made no progress for its progressDeadlineSeconds of ${deployment.spec?.progressDeadlineSeconds} (ProgressDeadlineExceeded)`;
        verdict.causes.push({ key: 'deadline', text, patienceMs: health_verdict/* Patience */.i3.none });
    }
    return verdict;
}
function assessReplicaSet(set, scene) {
    if (!(0,health_verdict/* isObserved */.XJ)(set))
        return (0,health_verdict/* notObserved */.MA)();
    const wanted = set.spec?.replicas ?? 1;
    const available = set.status?.availableReplicas ?? 0;
    return (0,pod_set/* assessPodSet */.W)({
        workload: set,
        creator: set,
        wanted,
        available,
        isComplete: available >= wanted,
        pods: scene.podsOf(set),
        isCurrent: () => true
    }, scene);
}

;// CONCATENATED MODULE: ./src/health/infrastructure.ts



const because = (text) => text ? [{ key: 'status', text, patienceMs: health_verdict/* Patience */.i3.endless }] : [];
function assessClaim(claim, scene) {
    const phase = (0,field_path/* textAt */.$6)(claim, 'status', 'phase');
    if (phase === 'Bound')
        return (0,health_verdict/* ready */.Gc)('bound');
    if (phase === 'Lost')
        return (0,health_verdict/* failed */.gz)('lost', because('Its volume no longer exists'));
    // The event, because a namespace's Role cannot read StorageClasses.
    const events = scene.claimEventsOf(claim);
    if ((0,model_object/* annotationOf */.lW)(claim, 'volume.kubernetes.io/selected-node') === undefined) {
        if (!events)
            return (0,health_verdict/* passed */.bF)('It is not bound yet. Without access to events, it is assumed to wait for its first pod.');
        if (events.some(({ reason }) => reason?.startsWith('WaitFor')))
            return (0,health_verdict/* passed */.bF)('It is bound once a pod uses it.');
    }
    return (0,health_verdict/* pending */.Ub)('not bound', because(events?.at(-1)?.message));
}
function assessService(service, scene) {
    if ((0,field_path/* textAt */.$6)(service, 'spec', 'type') !== 'LoadBalancer' ||
        (0,field_path/* listAt */.gT)(service, 'status', 'loadBalancer', 'ingress').length > 0)
        return (0,health_verdict/* ready */.Gc)();
    return (0,health_verdict/* pending */.Ub)('no address yet', because(scene.warningsOf(service).at(-1)?.message ?? 'No load balancer has given it an address'));
}
function assessDefinition(definition) {
    const names = (0,health_verdict/* conditionOf */.rI)(definition, 'NamesAccepted');
    if (names?.status === 'False')
        return (0,health_verdict/* failed */.gz)('not accepted', because((0,health_verdict/* describeCondition */.pu)(names)));
    return (0,health_verdict/* isTrue */.Hn)(definition, 'Established') ? (0,health_verdict/* ready */.Gc)('established') : (0,health_verdict/* pending */.Ub)('not established');
}
function assessApiService(service) {
    const available = (0,health_verdict/* conditionOf */.rI)(service, 'Available');
    return available?.status === 'True'
        ? (0,health_verdict/* ready */.Gc)('available')
        : (0,health_verdict/* pending */.Ub)('not available', because(available && (0,health_verdict/* describeCondition */.pu)(available)));
}
function assessSecret(secret) {
    const awaitsToken = secret.type === 'kubernetes.io/service-account-token' && !(0,field_path/* valueAt */.fK)(secret, 'data', 'token');
    return awaitsToken ? (0,health_verdict/* pending */.Ub)('waiting for its token') : (0,health_verdict/* ready */.Gc)();
}

// EXTERNAL MODULE: ./src/health/job.ts
var job = __webpack_require__(4173);
// EXTERNAL MODULE: ./src/health/pods.ts + 1 modules
var health_pods = __webpack_require__(7015);
;// CONCATENATED MODULE: ./src/health/stateful-set.ts




const indexOf = (set, pod) => Number(/\d+$/.exec(pod.metadata.name)?.[0]) - (set.spec?.ordinals?.start ?? 0);
/** An ordered StatefulSet waits for its first unready pod even if that is of a revision which can never be ready. */
function findBlocker(set, pods, isDue, scene) {
    if (set.spec?.podManagementPolicy === 'Parallel' || pods.some(health_pods/* isLeaving */.Xi))
        return undefined;
    const pod = pods.toSorted((a, b) => indexOf(set, a) - indexOf(set, b)).find((one) => !(0,health_pods/* isPodReady */.Ft)(one));
    if (!pod || !isDue(pod))
        return undefined;
    const isBroken = (0,health_pods/* podCauses */.io)(pod, scene).some(({ key }) => !key.startsWith('running/'));
    return { pod, key: pod.metadata.uid ?? '', ms: isBroken ? 0 : health_verdict/* Patience */.i3.persistent };
}
function assessStatefulSet(set, scene) {
    if (!(0,health_verdict/* isObserved */.XJ)(set))
        return (0,health_verdict/* notObserved */.MA)();
    const total = set.spec?.replicas ?? 1;
    const { replicas = 0, updatedReplicas = 0, availableReplicas = 0, updateRevision } = set.status ?? {};
    if (total === 0 && replicas === 0)
        return (0,health_verdict/* ready */.Gc)('scaled to 0');
    const strategy = set.spec?.updateStrategy;
    const partition = strategy?.type === 'OnDelete' ? total : (strategy?.rollingUpdate?.partition ?? 0);
    const isCurrent = (pod) => pod.metadata.labels?.['controller-revision-hash'] === updateRevision;
    const isHeldBack = (pod) => !isCurrent(pod) && indexOf(set, pod) < partition;
    const pods = scene.podsOf(set);
    const heldBack = pods?.filter(isHeldBack).length ?? Math.min(partition, replicas - updatedReplicas);
    const wanted = Math.max(0, total - heldBack);
    const unready = pods?.filter((pod) => isHeldBack(pod) && !(0,health_pods/* isPodReady */.Ft)(pod)).length ?? 0;
    const isComplete = replicas === total && updatedReplicas >= wanted && availableReplicas >= total - unready;
    const available = Math.min(availableReplicas, updatedReplicas);
    const verdict = (0,pod_set/* assessPodSet */.W)({ workload: set, creator: set, wanted, available, isComplete, pods, isCurrent }, scene);
    if (verdict.state !== 'ready') {
        return { ...verdict, blocker: findBlocker(set, pods ?? [], (pod) => !isCurrent(pod) && !isHeldBack(pod), scene) };
    }
    const why = strategy?.type === 'OnDelete' ? 'Its update strategy is OnDelete' : `Its partition is ${partition}`;
    return heldBack > 0
        ? { ...verdict, note: `${why}, which leaves ${(0,wording/* count */.U9)(heldBack, 'pod')} at the old revision.` }
        : verdict;
}

;// CONCATENATED MODULE: ./src/health/assess.ts










/** A built-in kind that is not here is ready once it exists. */
const rules = {
    [kinds/* Kind */.b8.apiService]: assessApiService,
    [kinds/* Kind */.b8.claim]: assessClaim,
    [kinds/* Kind */.b8.daemonSet]: assessDaemonSet,
    [kinds/* Kind */.b8.definition]: assessDefinition,
    [kinds/* Kind */.b8.deployment]: assessDeployment,
    [kinds/* Kind */.b8.job]: job/* assessJob */.G,
    [kinds/* Kind */.b8.pod]: (pod, scene, { runsAlways }) => (0,health_pods/* assessPod */.ep)(pod, scene, runsAlways),
    [kinds/* Kind */.b8.replicaSet]: assessReplicaSet,
    [kinds/* Kind */.b8.replicationController]: assessReplicaSet,
    [kinds/* Kind */.b8.secret]: assessSecret,
    [kinds/* Kind */.b8.service]: assessService,
    [kinds/* Kind */.b8.statefulSet]: assessStatefulSet
};
function assess(object, directives, scene) {
    const { readyWhen, failedWhen } = directives;
    const rule = rules[(0,identity/* groupKind */.KH)(object)] ?? ((0,kinds/* isCustomResource */.iN)(object) ? assessCustomResource : () => (0,health_verdict/* ready */.Gc)());
    const verdict = rule(object, scene, directives);
    if ((readyWhen ?? failedWhen) && (0,kinds/* isRolledOut */.Zy)(object) && !(0,health_verdict/* isObserved */.XJ)(object))
        return (0,health_verdict/* notObserved */.MA)();
    const failure = failedWhen && runTest(failedWhen, object);
    if (failure?.holds) {
        const text = `Its failed-when (${failedWhen?.text}) holds: ${failure.found}`;
        return (0,health_verdict/* failed */.gz)('failed', [{ key: 'failed-when', text, patienceMs: health_verdict/* Patience */.i3.none }, ...verdict.causes]);
    }
    if (!readyWhen)
        return verdict;
    const { holds, found } = runTest(readyWhen, object);
    if (holds)
        return (0,health_verdict/* ready */.Gc)(readyWhen.text);
    if (verdict.state === 'failed')
        return verdict;
    const text = `Its ready-when (${readyWhen.text}) does not hold: ${found}`;
    return (0,health_verdict/* pending */.Ub)(`waiting for ${readyWhen.text}`, [
        ...verdict.causes,
        { key: 'ready-when', text, patienceMs: health_verdict/* Patience */.i3.endless }
    ]);
}
const emptyScene = {
    podsOf: () => undefined,
    replicaSetsOf: () => undefined,
    warningsOf: () => [],
    claimEventsOf: () => [],
    startedAt: 0,
    isFresh: false
};
/** By the object alone, for planning. */
function looksReady(object, directives) {
    return assess(object, directives, emptyScene).state === 'ready';
}


/***/ }),

/***/ 4173:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $: () => (/* binding */ jobEnd),
/* harmony export */   G: () => (/* binding */ assessJob)
/* harmony export */ });
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(1017);
/* harmony import */ var _pod_set_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7304);
/* harmony import */ var _pods_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7015);
/* harmony import */ var _verdict_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(415);




/** FailureTarget is the decision; Failed follows only once the pods have ended. */
const failureTypes = ['Failed', 'FailureTarget'];
function jobEnd(job) {
    if ((0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .isTrue */ .Hn)(job, 'Complete'))
        return 'complete';
    return failureTypes.some((type) => (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .isTrue */ .Hn)(job, type)) ? 'failed' : undefined;
}
function assessJob(job, scene) {
    const end = jobEnd(job);
    if (end === 'complete')
        return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .ready */ .Gc)('complete');
    if (!end && job.spec?.suspend)
        return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .passed */ .bF)('It is suspended, so it does not run until it is resumed.');
    const newestFirst = (scene.podsOf(job) ?? []).toSorted((a, b) => (b.metadata.creationTimestamp ?? '').localeCompare(a.metadata.creationTimestamp ?? ''));
    const share = (pods) => newestFirst.length > 1 ? ` (${pods} of ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_3__/* .count */ .U9)(newestFirst.length, 'pod')})` : '';
    const causes = (0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .groupCauses */ .QB)(newestFirst.flatMap((pod) => (0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .podCauses */ .io)(pod, scene, true)), share);
    if (end) {
        const { reason, message } = failureTypes.map((type) => (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .conditionOf */ .rI)(job, type)).find((one) => one?.status === 'True') ?? {};
        const text = [reason, message].filter(Boolean).join(': ');
        return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .failed */ .gz)('failed', [{ key: 'job', text, patienceMs: _verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .Patience */ .i3.none }, ...causes]);
    }
    const { active = 0, succeeded = 0, failed: failures = 0 } = job.status ?? {};
    // A pod that runs now outweighs what happened to those before it.
    const pastPods = new Set(newestFirst.some(_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isRunning */ .W_) ? newestFirst.filter(_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isOver */ .PU).map(({ metadata }) => metadata.name) : []);
    const present = causes.map((cause) => pastPods.has(cause.pod ?? '') ? { ...cause, patienceMs: _verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .Patience */ .i3.endless } : cause);
    const blocked = active === 0 && newestFirst.length === 0 ? (0,_pod_set_js__WEBPACK_IMPORTED_MODULE_0__/* .creationCause */ .T)(job, scene, succeeded + failures, false) : [];
    const parts = [`${active} active`, succeeded > 0 && `${succeeded} succeeded`, failures > 0 && `${failures} failed`];
    return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .pending */ .Ub)(parts.filter(Boolean).join(', '), [...blocked, ...present]);
}


/***/ }),

/***/ 7304:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   T: () => (/* binding */ creationCause),
/* harmony export */   W: () => (/* binding */ assessPodSet)
/* harmony export */ });
/* harmony import */ var _model_pod_spec_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7660);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(1017);
/* harmony import */ var _pods_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7015);
/* harmony import */ var _verdict_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(415);




/** `existing` is in the key, so that each pod that does get created starts the patience anew. */
function creationCause(creator, scene, existing, isMakingRoom) {
    const condition = (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .conditionOf */ .rI)(creator, 'ReplicaFailure');
    const message = condition?.reason === 'FailedCreate'
        ? condition.message
        : scene.warningsOf(creator).findLast(({ reason }) => reason === 'FailedCreate')?.message;
    if (message === undefined)
        return [];
    const mayHeal = /failed calling webhook|status unknown for quota/.test(message) || (isMakingRoom && /exceeded quota/.test(message));
    const text = `Pods cannot be created: ${message.replace(/^.*?is forbidden: |^Error creating: /, '')}`;
    return [{ key: `create/${existing}`, text, patienceMs: mayHeal ? _verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .Patience */ .i3.endless : _verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .Patience */ .i3.persistent }];
}
function oldPodsNote(old) {
    const serving = old.filter(_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isPodReady */ .Ft).length;
    if (serving === 0)
        return old.length > 0 ? '; no old pod is serving' : '';
    return serving === 1 ? '; the old pod still serves' : `; the ${serving} old pods still serve`;
}
function assessPodSet(set, scene) {
    const { workload, wanted, pods } = set;
    const staying = pods?.filter((pod) => !(0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isLeaving */ .Xi)(pod)) ?? [];
    const current = staying.filter(set.isCurrent);
    const old = staying.filter((pod) => !set.isCurrent(pod) && !(0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isOver */ .PU)(pod));
    const serving = current.filter(_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isPodReady */ .Ft);
    const summary = `${Math.min(wanted, pods ? serving.length : set.available)} of ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_3__/* .count */ .U9)(wanted, 'pod')} ready`;
    if (set.isComplete && !pods) {
        const ms = scene.isFresh ? (0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .stableMsFor */ .Bc)((0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_0__/* .podTemplateOf */ .D0)(workload)?.spec.containers ?? [], scene) : 0;
        return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .ready */ .Gc)(summary, { hold: { key: 'status', ms } });
    }
    // The pods are asked too, because a status lags behind a crash.
    if (set.isComplete && serving.length >= wanted)
        return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .ready */ .Gc)(summary, { hold: (0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .stability */ .am)(serving, scene) });
    const alive = current.filter((pod) => !(0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isOver */ .PU)(pod));
    const share = (affected) => ` (${affected} of ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_3__/* .count */ .U9)(current.length, 'new pod')}${oldPodsNote(old)})`;
    const causes = (0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .groupCauses */ .QB)(current.filter((pod) => !(0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isPodReady */ .Ft)(pod)).flatMap((pod) => (0,_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .podCauses */ .io)(pod, scene)), share);
    const existing = pods ? alive.length : set.available;
    if (set.creator && existing < wanted) {
        const blocked = creationCause(set.creator, scene, existing, pods?.some(_pods_js__WEBPACK_IMPORTED_MODULE_1__/* .isLeaving */ .Xi) ?? false);
        causes.unshift(...blocked.map((cause) => ({ ...cause, text: cause.text + oldPodsNote(old) })));
    }
    return (0,_verdict_js__WEBPACK_IMPORTED_MODULE_2__/* .pending */ .Ub)(old.length > 0 ? `${summary}, ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_3__/* .count */ .U9)(old.length, 'old pod')} left` : summary, causes);
}


/***/ }),

/***/ 7015:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  ep: () => (/* binding */ assessPod),
  QB: () => (/* binding */ groupCauses),
  Xi: () => (/* binding */ isLeaving),
  PU: () => (/* binding */ isOver),
  Ft: () => (/* binding */ isPodReady),
  W_: () => (/* binding */ isRunning),
  io: () => (/* binding */ podCauses),
  am: () => (/* binding */ stability),
  Bc: () => (/* binding */ stableMsFor),
  CB: () => (/* binding */ statusesOf)
});

// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/health/verdict.ts
var health_verdict = __webpack_require__(415);
;// CONCATENATED MODULE: ./src/health/containers.ts


/** Two crashes still heal often: the kubelet restarts at once, and then after 10 s. */
const hopelessExits = 3;
const lastingPullError = /not ?found|manifest unknown|name unknown|unauthorized|denied|forbidden|\b40[134] [A-Z]|authorization failed|authentication required|no basic auth|no match(ing manifest)? for/i;
const passingPullError = /too ?many ?requests|\b(429|5\d\d) [A-Z]|timeout|timed out|connection re(set|fused)|no such host/i;
const lastMessage = (events, pattern) => events.findLast(({ message }) => pattern.test(message ?? ''))?.message;
function pullCause({ status, warnings }, message) {
    // Before Kubernetes 1.32, a back-off does not repeat why the pull failed.
    const isBare = /^Back-off pulling image "[^"]*"$/.test(message);
    const event = warnings.findLast((one) => one.message?.startsWith(`Failed to pull image "${status.image}"`));
    const full = (isBare ? event?.message : undefined) ?? message;
    const reason = full.replace(/^.*(?:failed to resolve reference "[^"]*"|ErrImagePull|desc =):? ?/s, '');
    const verdict = reason.replaceAll(status.image, '');
    const isLasting = lastingPullError.test(verdict) && !passingPullError.test(verdict);
    return {
        text: `cannot pull the image ${status.image}: ${reason}`,
        patienceMs: isLasting ? health_verdict/* Patience */.i3.persistent : health_verdict/* Patience */.i3.endless
    };
}
function describeExit({ reason, exitCode, message }) {
    if (reason === 'OOMKilled')
        return `ran out of memory (OOMKilled, exit code ${exitCode})`;
    if (reason === 'StartError' || reason === 'ContainerCannotRun')
        return `cannot start: ${message?.trim() ?? reason}`;
    return `exited with code ${exitCode}`;
}
function exitCause(view, exit) {
    const { pod, status } = view;
    const isRunning = status.state?.running !== undefined;
    const exits = status.restartCount + (isRunning ? 0 : 1);
    const span = Date.parse(exit.finishedAt ?? '') - Date.parse(pod.status?.startTime ?? '');
    const times = exits > 1 ? `, ${exits} times${span > 0 ? ` in ${(0,wording/* formatDuration */.a3)(span)}` : ''}` : '';
    const probe = lastMessage(view.warnings, /^(Liveness|Startup) probe (failed|errored)/);
    const text = describeExit(exit) + times + (probe ? `. ${probe.trim()}` : '');
    if (text.startsWith('cannot start'))
        return { text: describeExit(exit), patienceMs: health_verdict/* Patience */.i3.brief };
    const isLooping = !isRunning && exits >= hopelessExits && !view.isRetriedByJob;
    // An older pod has its crashes behind it, and this deploy may have just mended their cause.
    const patienceMs = isLooping ? (view.isFromEarlierDeploy ? health_verdict/* Patience */.i3.persistent : health_verdict/* Patience */.i3.none) : health_verdict/* Patience */.i3.endless;
    return { text, patienceMs, log: { container: status.name, previous: status.state?.terminated === undefined } };
}
function waitingCause(view, reason, message) {
    switch (reason) {
        case 'InvalidImageName':
            return ['image', { text: `has an invalid image name: ${message}`, patienceMs: health_verdict/* Patience */.i3.none }];
        case 'ErrImageNeverPull':
            return ['image', { text: `has no image: ${message}`, patienceMs: health_verdict/* Patience */.i3.brief }];
        case 'ErrImagePull':
        case 'ImagePullBackOff':
        case 'ImageInspectError':
        case 'RegistryUnavailable':
            return ['image', pullCause(view, message)];
        case 'CreateContainerConfigError': {
            // A Secret or key often arrives late, from an operator.
            const mayArrive = /not found|couldn't find key|failed to sync/.test(message);
            return ['config', { text: `cannot start: ${message}`, patienceMs: mayArrive ? health_verdict/* Patience */.i3.endless : health_verdict/* Patience */.i3.brief }];
        }
        case 'CreateContainerError':
        case 'RunContainerError':
        case 'PostStartHookError': {
            const isBusyNode = /deadline exceeded|is reserved for|already in use/.test(message);
            return ['exit', { text: `cannot start: ${message}`, patienceMs: isBusyNode ? health_verdict/* Patience */.i3.endless : health_verdict/* Patience */.i3.brief }];
        }
        default:
            return undefined;
    }
}
function findCause(view) {
    const { status, role, pod } = view;
    const { waiting, terminated, running } = status.state ?? {};
    const blocked = waitingCause(view, waiting?.reason ?? '', waiting?.message ?? '');
    if (blocked)
        return blocked;
    const mayEnd = role === 'Init container' || (role === 'Container' && (pod.spec?.restartPolicy ?? 'Always') !== 'Always');
    const isPodOver = pod.status?.phase === 'Failed' || pod.status?.phase === 'Succeeded';
    // For a Job's container, "ready" only means that it has not ended.
    const isServing = status.ready && !(view.isRetriedByJob && running);
    if (isServing || (mayEnd && terminated?.exitCode === 0) || (role === 'Sidecar' && isPodOver))
        return undefined;
    const exit = terminated ?? status.lastState?.terminated;
    const probe = lastMessage(view.warnings.filter(({ involvedObject }) => involvedObject.fieldPath?.endsWith(`{${status.name}}`) ?? true), /^(Readiness|Startup) probe (failed|errored)/);
    if (exit && !(running && probe && status.restartCount < 2))
        return ['exit', exitCause(view, exit)];
    if (!running)
        return undefined;
    const text = role === 'Init container' || view.isRetriedByJob
        ? 'is still running'
        : `is running but not ready${probe ? `. ${probe.trim()}` : ''}`;
    return ['running', { text, patienceMs: health_verdict/* Patience */.i3.endless, log: { container: status.name, previous: false } }];
}
function containerCause(view) {
    const [topic, cause] = findCause(view) ?? [];
    if (!cause)
        return undefined;
    const { name } = view.status;
    return { ...cause, key: `${topic}/${name}`, text: `${view.role} ${name} ${cause.text}`, pod: view.pod.metadata.name };
}

;// CONCATENATED MODULE: ./src/health/pods.ts


/** Without a readiness probe a container is "ready" the instant it starts, even if it then crashes. */
const defaultStableMs = 5000;
const isPodReady = (pod) => (0,health_verdict/* isTrue */.Hn)(pod, 'Ready');
const isLeaving = (object) => object.metadata.deletionTimestamp !== undefined;
const isOver = (pod) => pod.status?.phase === 'Failed' || pod.status?.phase === 'Succeeded';
function statusesOf(pod) {
    return [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
}
const isRunning = (pod) => !isOver(pod) && statusesOf(pod).some(({ state }) => state?.running);
function roleOf(pod, name) {
    const init = pod.spec?.initContainers?.find((container) => container.name === name);
    if (!init)
        return 'Container';
    return init.restartPolicy === 'Always' ? 'Sidecar' : 'Init container';
}
function podCauses(pod, scene, isOfJob = false) {
    const patient = (key, text) => [
        { key, text, patienceMs: health_verdict/* Patience */.i3.endless, pod: pod.metadata.name }
    ];
    const { reason, message, phase } = pod.status ?? {};
    if (phase === 'Failed' && reason)
        return patient(reason, `The pod was stopped (${reason})${message ? `: ${message}` : ''}`);
    const scheduling = (0,health_verdict/* conditionOf */.rI)(pod, 'PodScheduled');
    if (scheduling?.status === 'False') {
        return patient('scheduling', `No node takes the pod: ${(scheduling.message ?? scheduling.reason ?? '').replace(/\s*(no new claims|preemption:).*/s, '')}`);
    }
    const warnings = scene.warningsOf(pod);
    const causes = statusesOf(pod).flatMap((status) => {
        const role = roleOf(pod, status.name);
        const isFromEarlierDeploy = Date.parse(pod.metadata.creationTimestamp ?? '') < scene.startedAt - 1000;
        return (containerCause({
            pod,
            status,
            role,
            warnings,
            isFromEarlierDeploy,
            isRetriedByJob: isOfJob && role !== 'Sidecar'
        }) ?? []);
    });
    const setUp = warnings.findLast((event) => /^Failed(Mount|AttachVolume|CreatePodSandBox)$/.test(event.reason ?? ''));
    return causes.length === 0 && phase === 'Pending' && setUp
        ? patient('set-up', `The pod cannot be set up: ${setUp.message}`)
        : causes;
}
/** One entry a cause, the most hopeless first. `share` words how many pods have it. */
function groupCauses(causes, share) {
    const urgency = (cause) => Math.min(cause.patienceMs, cause.key.startsWith('running/') ? 2e9 : 1e9);
    const groups = Map.groupBy(causes.toSorted((a, b) => urgency(a) - urgency(b)), ({ key }) => key);
    return [...groups.values()].map((group) => {
        const first = group[0];
        return { ...first, text: first.text.replace(/[.\s]+$/, '') + share(group.length) };
    });
}
function stableMsFor(containers, scene) {
    return scene.stableForMs ?? (containers.every(({ readinessProbe }) => readinessProbe) ? 0 : defaultStableMs);
}
/** Any restart or replacement changes the key. Time that the pods were ready before the deploy counts. */
function stability(pods, scene) {
    const needed = stableMsFor(pods.flatMap((pod) => pod.spec?.containers ?? []), scene);
    const starts = pods.flatMap((pod) => [
        (0,health_verdict/* conditionOf */.rI)(pod, 'Ready')?.lastTransitionTime,
        ...statusesOf(pod).map(({ state }) => state?.running?.startedAt)
    ]);
    const latest = Math.max(0, ...starts.map((time) => Date.parse(time ?? '') || 0));
    const key = pods.map((pod) => `${pod.metadata.uid}:${statusesOf(pod)
        .map(({ restartCount }) => restartCount)
        .join()}`);
    return { key: key.sort().join(), ms: Math.max(0, needed - Math.max(0, scene.startedAt - latest)) };
}
function assessPod(pod, scene, mustComplete) {
    if (pod.status?.phase === 'Succeeded')
        return (0,health_verdict/* ready */.Gc)('completed');
    if (isPodReady(pod) && !mustComplete)
        return (0,health_verdict/* ready */.Gc)('ready', { hold: stability([pod], scene) });
    const causes = groupCauses(podCauses(pod, scene, mustComplete), () => '');
    return pod.status?.phase === 'Failed'
        ? (0,health_verdict/* failed */.gz)('failed', causes)
        : (0,health_verdict/* pending */.Ub)(pod.status?.phase?.toLowerCase() ?? 'pending', causes);
}


/***/ }),

/***/ 415:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Gc: () => (/* binding */ ready),
/* harmony export */   Hn: () => (/* binding */ isTrue),
/* harmony export */   MA: () => (/* binding */ notObserved),
/* harmony export */   T: () => (/* binding */ timeOfEvent),
/* harmony export */   Ub: () => (/* binding */ pending),
/* harmony export */   XJ: () => (/* binding */ isObserved),
/* harmony export */   bF: () => (/* binding */ passed),
/* harmony export */   gz: () => (/* binding */ failed),
/* harmony export */   i3: () => (/* binding */ Patience),
/* harmony export */   pu: () => (/* binding */ describeCondition),
/* harmony export */   rI: () => (/* binding */ conditionOf),
/* harmony export */   uU: () => (/* binding */ isStatusStale)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(885);

const Patience = { none: 0, brief: 10_000, persistent: 20_000, endless: Infinity };
const ready = (summary = 'ready', extra = {}) => ({
    state: 'ready',
    summary,
    causes: [],
    ...extra
});
const passed = (note) => ready('not waited for', { note });
const pending = (summary, causes = []) => ({ state: 'pending', summary, causes });
const failed = (summary, causes = []) => ({ state: 'failed', summary, causes });
/** A condition that speaks of an older generation is left out. */
function conditionOf(object, type) {
    const found = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_0__/* .listAt */ .gT)(object, 'status', 'conditions').find((item) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_0__/* .textAt */ .$6)(item, 'type')?.toLowerCase() === type.toLowerCase());
    return isBehind(object, (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_0__/* .valueAt */ .fK)(found, 'observedGeneration')) ? undefined : found;
}
function isTrue(object, type) {
    return conditionOf(object, type)?.status === 'True';
}
function describeCondition({ type, status, reason, message }) {
    return [`${type} is ${status}${reason ? ` (${reason})` : ''}`, message].filter(Boolean).join(': ');
}
function isBehind(object, observed) {
    return observed !== undefined && observed !== null && Number(observed) < (object.metadata.generation ?? 0);
}
function isStatusStale(object) {
    return isBehind(object, (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_0__/* .valueAt */ .fK)(object, 'status', 'observedGeneration'));
}
/** For the built-in controllers, which always say what they have seen. */
function isObserved(object) {
    return !isBehind(object, (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_0__/* .valueAt */ .fK)(object, 'status', 'observedGeneration') ?? 0);
}
const notObserved = () => pending('waiting for its controller');
function timeOfEvent(event) {
    return Date.parse(event.series?.lastObservedTime ?? event.lastTimestamp ?? event.eventTime ?? event.metadata.creationTimestamp ?? '');
}


/***/ }),

/***/ 2582:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   MT: () => (/* binding */ resolveDeferred),
/* harmony export */   N7: () => (/* binding */ castTo),
/* harmony export */   ii: () => (/* binding */ referencesIn),
/* harmony export */   og: () => (/* binding */ knownLater),
/* harmony export */   tI: () => (/* binding */ deferredIn),
/* harmony export */   uF: () => (/* binding */ isDeferred),
/* harmony export */   v6: () => (/* binding */ defer)
/* harmony export */ });
/* unused harmony export fieldOf */
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(885);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(522);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8734);





// It waits inside its string between NULs, which neither a YAML file nor an input can hold,
// so no variable's value can pose as a reference.
const marker = /\0deferred(\{[^\0]*\})\0/g;
const defer = (value) => `\0deferred${JSON.stringify(value)}\0`;
const isDeferred = (text) => text.includes('\0deferred{');
function deferredIn(value) {
    const found = [];
    if (!(0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .toJson */ .aB)(value).includes('\\u0000deferred'))
        return found;
    (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .mapStrings */ .to)(value, (text, path) => {
        for (const [, json = ''] of text.matchAll(marker))
            found.push({ deferred: JSON.parse(json), path });
        return text;
    });
    return found;
}
function referencesIn(value) {
    return deferredIn(value).flatMap(({ deferred, path }) => deferred.type === 'ref' ? { reference: deferred, path } : []);
}
function castTo(cast, text) {
    const word = text.trim().toLowerCase();
    if (cast === 'bool' && (word === 'true' || word === 'false'))
        return word === 'true';
    if (cast === 'int' && /^[+-]?\d+$/.test(word))
        return Number.isSafeInteger(Number(word)) ? Number(word) : BigInt(word);
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`"${text}" is not ${cast === 'int' ? 'a whole number' : 'true or false'}.`);
}
function randomText(length) {
    const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
    return Array.from({ length }, () => alphabet[(0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.randomInt)(alphabet.length)]).join('');
}
function fieldOf(target, { path, target: name }) {
    const value = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .valueAt */ .fK)(target, ...path);
    if (value === undefined || value === null) {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`${name.text} has no field ${(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .formatPath */ .jV)(path)}. Check the path, or wait for it with kube-release/ready-when.`);
    }
    if (typeof value !== 'string')
        return (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .toJson */ .aB)(value);
    return (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isKind */ .VF)(target, _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .Kind */ .b8.secret) && path[0] === 'data' ? (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .fromBase64 */ .Ey)(value) : value;
}
const knownLater = '(known later)';
/** `find` gives a reference's target, or undefined while that is not ready. Planning and rollout both call this. */
function resolveDeferred(template, find) {
    const resolution = { value: template, isComplete: true, generated: [] };
    if (deferredIn(template).length === 0)
        return resolution;
    resolution.value = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .mapStrings */ .to)(template, (text) => {
        let cast;
        const resolved = text.replace(marker, (_whole, json) => {
            const deferred = JSON.parse(json);
            if (deferred.type === 'random') {
                const value = randomText(deferred.length);
                resolution.generated.push(value);
                return value;
            }
            const target = deferred.type === 'ref' ? find(deferred.target) : undefined;
            if (deferred.type === 'ref' && target) {
                cast = deferred.cast;
                return fieldOf(target, deferred);
            }
            resolution.isComplete = false;
            return knownLater;
        });
        return cast ? castTo(cast, resolved) : resolved;
    });
    return resolution;
}


/***/ }),

/***/ 3371:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  V: () => (/* binding */ readDirectives)
});

// UNUSED EXPORTS: directiveNames

// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/object.ts
var model_object = __webpack_require__(7278);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
;// CONCATENATED MODULE: ./src/model/resource.ts
const modes = ['owned', 'create-only', 'patch', 'create-or-patch', 'external'];

// EXTERNAL MODULE: ./src/model/tags.ts
var tags = __webpack_require__(3552);
;// CONCATENATED MODULE: ./src/manifest/directives.ts







function oneOf(text, choices) {
    const choice = choices.find((known) => known === text);
    if (choice)
        return choice;
    throw new problem/* Refusal */.P_(`"${text}" is not one of ${choices.join(', ')}.${(0,problem/* didYouMean */.au)(text, [...choices])}`);
}
const isTrue = (text) => oneOf(text.toLowerCase(), ['true', 'false']) === 'true';
const splitList = (text) => text.split(/[\s,]+/).filter(Boolean);
function objectName(text) {
    const name = (0,identity/* parseObjectName */.ye)(text);
    if (name)
        return name;
    throw new problem/* Refusal */.P_(`"${text}" is not Kind/name or Kind/namespace/name.`);
}
function statusTest(text) {
    const [, condition, status = 'True'] = /^condition=([^=\s]+)(?:=(\w+))?$/.exec(text) ?? [];
    if (condition)
        return { text, condition, status };
    const [, field = '', value] = /^((?:\[[^\]]*\]|[^=[])+?)\s*==?\s*(.*)$/.exec(text) ?? [];
    const path = (0,field_path/* parsePath */.Rr)(field);
    if (path && value !== undefined)
        return { text, path, value };
    throw new problem/* Refusal */.P_(`"${text}" is not a test. Write condition=Ready, condition=Stalled=True or status.phase=Running.`);
}
function onJob(object, directives) {
    if ((0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.job))
        return directives;
    throw new problem/* Refusal */.P_('It is for Jobs only. Order other objects with kube-release/depends-on.');
}
/** Every annotation that users may write under the prefix. */
const readers = {
    'depends-on': (text) => ({ dependsOn: splitList(text).map(objectName) }),
    phase: (text, object) => onJob(object, { phase: oneOf(text, ['before', 'after']) }),
    run: (text, object) => onJob(object, { runsAlways: oneOf(text, ['on-change', 'always']) === 'always' }),
    mode: (text) => ({ mode: oneOf(text, modes) }),
    'ready-when': (text) => ({ readyWhen: statusTest(text) }),
    'failed-when': (text) => ({ failedWhen: statusTest(text) }),
    wait: (text) => ({ wait: isTrue(text) }),
    replace: (text) => ({ replace: isTrue(text) }),
    'restart-on-config-change': (text) => ({ restartOnConfigChange: isTrue(text) }),
    scripts: (text, object) => {
        if (!(0,kinds/* isWorkload */.gv)(object))
            throw new problem/* Refusal */.P_('It is for workloads and Jobs only.');
        const [bundle = '', container] = text.split('@');
        return { scripts: { bundle, container } };
    }
};
const directiveNames = Object.keys(readers);
/** Ours, in a manifest that was exported from a cluster. */
const generated = Object.values(tags/* Annotation */.YH);
function readHook(object) {
    const events = (0,model_object/* annotationOf */.lW)(object, tags/* Annotation */.YH.hook);
    if (events === undefined)
        return undefined;
    return {
        events: splitList(events.toLowerCase()),
        weight: Number.parseInt((0,model_object/* annotationOf */.lW)(object, 'helm.sh/hook-weight') ?? '', 10) || 0,
        deletePolicies: splitList((0,model_object/* annotationOf */.lW)(object, 'helm.sh/hook-delete-policy')?.toLowerCase() ?? '')
    };
}
function readDirectives({ object, origin }) {
    const directives = {
        mode: 'owned',
        dependsOn: [],
        runsAlways: false,
        wait: true,
        replace: false,
        restartOnConfigChange: true,
        hook: readHook(object)
    };
    const problems = [];
    for (const [annotation, text] of Object.entries(object.metadata.annotations ?? {})) {
        if (!annotation.startsWith(tags/* prefix */.Pl) || generated.includes(annotation))
            continue;
        const name = annotation.slice(tags/* prefix */.Pl.length);
        try {
            const read = directiveNames.includes(name) ? readers[name] : undefined;
            if (!read)
                throw new problem/* Refusal */.P_(`There is no such annotation. Did you mean ${tags/* prefix */.Pl}${(0,problem/* nearest */.pA)(name, directiveNames)}?`);
            Object.assign(directives, read(text.trim(), object));
        }
        catch (error) {
            problems.push((0,problem/* problemAt */.l4)(origin, `${annotation}: ${(0,problem/* messageOf */.bD)(error)}`, ['metadata', 'annotations', annotation]));
        }
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    return directives;
}


/***/ }),

/***/ 5003:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $Q: () => (/* binding */ checkObjectCount),
/* harmony export */   Je: () => (/* binding */ checkDocumentCount),
/* harmony export */   PX: () => (/* binding */ readManifests),
/* harmony export */   e_: () => (/* binding */ isOwnText)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(885);
/* harmony import */ var _model_limits_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(817);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8734);
/* harmony import */ var _yaml_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4088);





function isOwnText({ kind }) {
    return kind === 'named' || kind === 'found' || kind === 'kustomized';
}
const tooManyObjects = () => new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_(`The manifests hold more than ${_model_limits_js__WEBPACK_IMPORTED_MODULE_0__/* .limits */ .F.objects} objects. Split them into several releases.`);
/** Counts without parsing, so that the refusal is quick. */
function checkDocumentCount(sources) {
    let documents = 0;
    for (const { text } of sources) {
        const parts = (0,_yaml_js__WEBPACK_IMPORTED_MODULE_2__/* .splitDocuments */ .ZF)(text);
        while (!parts.next().done)
            if (++documents > _model_limits_js__WEBPACK_IMPORTED_MODULE_0__/* .limits */ .F.objects)
                throw tooManyObjects();
    }
}
function checkObjectCount(manifests) {
    if (manifests.length > _model_limits_js__WEBPACK_IMPORTED_MODULE_0__/* .limits */ .F.objects)
        throw tooManyObjects();
}
function itemOrigin(origin, path) {
    return {
        file: origin.file,
        get line() {
            return origin.lineOf?.(path);
        },
        lineOf: (inner) => origin.lineOf?.([...path, ...inner])
    };
}
function toManifests(value, origin, inherited = {}) {
    const refuse = (message, path) => {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_([(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .problemAt */ .l4)(origin, message, path)]);
    };
    if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isFields */ .Ce)(value)) {
        return refuse('This is not a Kubernetes object. Write one mapping with apiVersion, kind and metadata a document.');
    }
    const object = { ...inherited, ...value };
    const kind = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .textAt */ .$6)(object, 'kind');
    if (kind?.endsWith('List') && 'items' in object && (Array.isArray(object.items) || object.items === null)) {
        const items = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .listAt */ .gT)(object, 'items');
        if (items.length > _model_limits_js__WEBPACK_IMPORTED_MODULE_0__/* .limits */ .F.objects)
            throw tooManyObjects();
        const itemType = kind === 'List' ? {} : { apiVersion: object.apiVersion, kind: kind.slice(0, -'List'.length) };
        return items.flatMap((item, index) => toManifests(item, itemOrigin(origin, ['items', index]), itemType));
    }
    const oddKey = Object.keys({ ...object, ...((0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isFields */ .Ce)(object.metadata) && object.metadata) }).find((key) => /[^ -~]/.test(key));
    if (oddKey)
        refuse('This key holds a no-break space or another invisible character. Type it again.', [oddKey]);
    for (const field of ['apiVersion', 'kind']) {
        if (!(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .textAt */ .$6)(object, field))
            refuse(`This object has no ${field}. Add it, and check the indentation.`, [field]);
    }
    if (kind === 'Kustomization' && (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .textAt */ .$6)(object, 'apiVersion')?.startsWith('kustomize.config.k8s.io/')) {
        refuse('This is a kustomization. Name its folder in manifests, and call the file kustomization.yaml.');
    }
    const name = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .valueAt */ .fK)(object, 'metadata', 'name') ?? (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .valueAt */ .fK)(object, 'metadata', 'generateName');
    if (name === undefined || name === '')
        refuse(`This ${kind} has no metadata.name. Add it.`, ['metadata']);
    if (typeof name !== 'string')
        refuse('metadata.name must be text. Put it in quotes.', ['metadata', 'name']);
    return [{ object: object, origin }];
}
function checkEncoding({ value, origin, source }) {
    if (!source.includes('\ufffd'))
        return;
    (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .mapStrings */ .to)(value, (text, path) => {
        if (!text.includes('\ufffd'))
            return text;
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_([(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .problemAt */ .l4)(origin, 'This value is not valid UTF-8. Save the file as UTF-8.', path)]);
    });
}
function originIn(source, document) {
    if (source.kind === 'chart')
        return { file: /^# Source: (.+)$/m.exec(document.source)?.[1] ?? source.file };
    return source.kind === 'kustomized' || source.kind === 'stored' ? { file: source.file } : document.origin;
}
function isPlainlyNoManifest(documents) {
    const mentionsType = /^[\s{-]*["']?(apiVersion|kind)["']?\s*:/im;
    return documents.every(({ value, source }) => !Object.keys((0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isFields */ .Ce)(value) ? value : {}).some((key) => /^\s*(apiVersion|kind)\b/i.test(key)) &&
        ((0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isFields */ .Ce)(value) || !mentionsType.test(source)));
}
/** Undefined for a file that was found in a folder and is something else, such as a values file. */
function readManifests(source, reading) {
    const documents = (0,_yaml_js__WEBPACK_IMPORTED_MODULE_2__/* .readYaml */ .gM)(source.text, source.file, reading);
    if (source.kind === 'found' && documents.length > 0 && isPlainlyNoManifest(documents))
        return undefined;
    const problems = [];
    const manifests = documents.flatMap((document) => (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .collect */ .Fo)(problems, () => {
        if (isOwnText(source))
            checkEncoding(document);
        return toManifests(document.value, originIn(source, document));
    }) ?? []);
    (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .refuseIfAny */ .Yb)(problems);
    return manifests;
}


/***/ }),

/***/ 4278:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   DM: () => (/* binding */ foldStringData),
/* harmony export */   S8: () => (/* binding */ normalize),
/* harmony export */   dw: () => (/* binding */ withoutServerFields)
/* harmony export */ });
/* unused harmony exports serverMetadata, controllerAnnotations */
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(885);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3552);
/* harmony import */ var _deferred_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(2582);







/** In a manifest made by `kubectl get -o yaml`. An apply would fail on some of them, and pin the others. */
const serverMetadata = [
    'creationTimestamp',
    'deletionGracePeriodSeconds',
    'deletionTimestamp',
    'generation',
    'managedFields',
    'resourceVersion',
    'selfLink',
    'uid'
];
const controllerAnnotations = [
    _model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Annotation */ .YH.lastApplied,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Annotation */ .YH.deploymentRevision,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Annotation */ .YH.templateGeneration
];
function withoutServerFields(object) {
    const metadata = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .omit */ .cJ)(object.metadata, (key) => serverMetadata.includes(key));
    metadata.annotations = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .omit */ .cJ)(metadata.annotations, (key) => controllerAnnotations.includes(key));
    if (Object.keys(metadata.annotations ?? {}).length === 0)
        delete metadata.annotations;
    return { ...(0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .omit */ .cJ)(object, (key) => key === 'status'), metadata };
}
function textMapsOf(object) {
    const sections = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(object, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.secret, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.configMap) ? [['data'], ['stringData'], ['binaryData']] : [];
    return [['metadata', 'labels'], ['metadata', 'annotations'], ...sections];
}
const isBase64 = (text) => {
    const joined = text.replace(/[\r\n]/g, '');
    return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
};
/** Checked here because the server's own message would quote a Secret's values. */
function checkTextMaps({ object, origin }) {
    const problems = [];
    for (const section of textMapsOf(object)) {
        const complain = (path, advice) => {
            problems.push((0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .problemAt */ .l4)(origin, `${(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .formatPath */ .jV)(path)} ${advice}`, path));
        };
        const map = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(object, ...section) ?? {};
        if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .isFields */ .Ce)(map))
            complain(section, 'must be a mapping of keys to text.');
        for (const [key, value] of Object.entries((0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .isFields */ .Ce)(map) ? map : {})) {
            const path = [...section, key];
            if (value === null)
                continue;
            if (typeof value !== 'string') {
                const found = typeof value === 'object' ? 'a list or mapping' : typeof value === 'boolean' ? 'a boolean' : 'a number';
                complain(path, `must be text, but YAML reads it as ${found}. Put it in quotes.`);
            }
            else if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(object, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.secret) && section[0] === 'data' && !(0,_deferred_js__WEBPACK_IMPORTED_MODULE_4__/* .isDeferred */ .uF)(value) && !isBase64(value)) {
                complain(path, 'is not base64. Move it to stringData, which takes plain text.');
            }
        }
    }
    const namespace = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(object, 'metadata', 'namespace') ?? '';
    if (typeof namespace !== 'string') {
        problems.push((0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .problemAt */ .l4)(origin, 'metadata.namespace must be text. Put it in quotes.', ['metadata', 'namespace']));
    }
    (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .refuseIfAny */ .Yb)(problems);
}
/** A key with nothing after it means "unset" to kubectl, while an apply would claim the field. */
function dropNulls(value) {
    if (Array.isArray(value))
        value.forEach(dropNulls);
    if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .isFields */ .Ce)(value))
        return;
    for (const [key, item] of Object.entries(value)) {
        if (item === null)
            delete value[key];
        else
            dropNulls(item);
    }
}
function normalize(manifest) {
    checkTextMaps(manifest);
    const object = withoutServerFields(manifest.object);
    for (const section of textMapsOf(object)) {
        const map = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(object, ...section);
        if ((0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .isFields */ .Ce)(map))
            for (const key of Object.keys(map))
                map[key] ??= '';
    }
    // In a custom resource or its schema, null can be a value.
    dropNulls((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isCustomResource */ .iN)(object) || (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(object, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.definition) ? object.metadata : object);
    // The controller fills in these rules, so an apply that named them would never settle.
    if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(object, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.clusterRole) && object.aggregationRule)
        delete object.rules;
    return { ...manifest, object };
}
/** The server records `stringData` as the field that we own, so a key dropped from it would stay in `data` forever. */
function foldStringData(object) {
    if (!(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(object, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.secret) || !(0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .isFields */ .Ce)(object.stringData))
        return object;
    const encoded = Object.entries(object.stringData).map(([key, text]) => [key, (0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .toBase64 */ .nk)(String(text))]);
    const data = { ...((0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .isFields */ .Ce)(object.data) && object.data), ...Object.fromEntries(encoded) };
    return { ...(0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .omit */ .cJ)(object, (key) => key === 'stringData'), data };
}


/***/ }),

/***/ 9815:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   F0: () => (/* binding */ randomOnlyOnce),
/* harmony export */   UN: () => (/* binding */ hasReference),
/* harmony export */   V2: () => (/* binding */ substitute),
/* harmony export */   kN: () => (/* binding */ secretsOnlyInSecrets),
/* harmony export */   wh: () => (/* binding */ plainText)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8507);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7979);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8734);
/* harmony import */ var _deferred_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(2582);





const secretsOnlyInSecrets = "A secret's value may only go into a Secret's stringData. Put it there, and use secretKeyRef.";
const randomOnlyOnce = 'It may only stand in the stringData of a Secret with kube-release/mode: create-only.';
/** For text outside any object, such as a URL. */
const plainText = {
    secret: () => secretsOnlyInSecrets,
    ref: () => 'Objects do not exist yet when this is read.',
    random: () => randomOnlyOnce
};
// Narrow on purpose: a shell's ${ref:-main}, ${ref:0:7} or ${random:-4} is not ours.
const reference = /(\$?)\$\{(?:(int|bool):)?((?:vars\.|secrets\.|release\.|ref:(?=[A-Za-z])|dockerconfig:(?=[\w$])|random:(?=\d+\}))[^}]*)\}/g;
const hasReference = (text) => text.search(reference) !== -1;
function refuseIf(reason) {
    if (reason !== undefined)
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_(reason);
}
function variable(expression, { vars }) {
    const [name = '', fallback] = expression.split(/:-(.*)/s);
    const value = fallback === undefined ? vars.get(name) : vars.get(name) || fallback;
    if (value !== undefined)
        return value;
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_(`It is not set. Add ${name} to vars, or give a default with ":-".${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .didYouMean */ .au)(name, [...vars.keys()])}`);
}
function secret(name, variables, render = String) {
    const value = variables.secrets.get(name);
    if (value)
        return render(value);
    if (name.includes(':-'))
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_('A secret takes no default.');
    if (variables.allowsMissingSecrets)
        return (0,_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .defer */ .v6)({ type: 'missing-secret', name });
    // Other names are not suggested: a stray line of a pasted secret may have become one.
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_(value === '' ? 'It is empty. Check that this job can read the secret.' : `It is not set. Add ${name} to secrets.`);
}
function releaseField(name, { release }) {
    const fields = new Map(Object.entries({ commit: undefined, pr: undefined, ...release }));
    const value = fields.get(name);
    if (value !== undefined)
        return value;
    if (!fields.has(name))
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_('Use release.name, release.namespace, release.commit or release.pr.');
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_(name === 'pr' ? 'This run has no pull request. Set pull-request.' : 'This run has no commit.');
}
function dockerConfig(expression, variables) {
    const [, host = '', username, name] = /^(.+):([^:]+):([^:]+)$/.exec(expression) ?? [];
    if (!username || !name)
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_('Write ${dockerconfig:HOST:USER:SECRET_NAME}.');
    return secret(name, variables, (password) => JSON.stringify({ auths: { [host]: { username, password, auth: (0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .toBase64 */ .nk)(`${username}:${password}`) } } }));
}
function field(expression, cast, path, placement) {
    // Names of RBAC objects hold colons too.
    const [, name = '', fieldPath = ''] = /^([^[]+):(.+)$/.exec(expression) ?? [];
    const target = (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .parseObjectName */ .ye)(name);
    const steps = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .parsePath */ .Rr)(fieldPath);
    if (!target || !steps)
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_('Write ${ref:Kind/name:field.path}.');
    refuseIf(placement.ref(path));
    const isPublic = /^(type|metadata\.(name|namespace|uid|resourceVersion|creationTimestamp|labels\b.*))$/.test(fieldPath);
    const isCoreSecret = target.kind.toLowerCase() === 'secret' && (target.group ?? 'core') === 'core';
    if (isCoreSecret && !isPublic)
        refuseIf(cast ? secretsOnlyInSecrets : placement.secret(path));
    return (0,_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .defer */ .v6)({ type: 'ref', target, path: steps, cast });
}
function evaluate(body, cast, path, variables, placement) {
    const [, form, expression = ''] = /^(\w+)[.:](.*)$/s.exec(body) ?? [];
    if (expression.includes('${'))
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .Refusal */ .P_('References cannot be nested.');
    if (form === 'ref')
        return field(expression, cast, path, placement);
    if (form === 'vars' || form === 'release') {
        const value = form === 'vars' ? variable(expression, variables) : releaseField(expression, variables);
        return cast ? (0,_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .castTo */ .N7)(cast, value) : value;
    }
    refuseIf(cast && 'A secret is always text. Remove the cast.');
    if (form === 'random') {
        refuseIf(placement.random(path));
        const length = Number(expression);
        refuseIf(length < 1 || length > 4096 ? 'The length must be from 1 to 4096.' : undefined);
        return (0,_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .defer */ .v6)({ type: 'random', length });
    }
    refuseIf(placement.secret(path));
    return form === 'secrets' ? secret(expression, variables) : dockerConfig(expression, variables);
}
/** Replaces references inside parsed strings, once, so that no value can add YAML or another reference. */
function substitute(value, origin, variables, placement) {
    const problems = [];
    const result = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .mapStrings */ .to)(value, (text, path) => {
        let whole;
        const replaced = text.replace(reference, (match, escape, cast, body) => {
            if (escape)
                return match.slice(1);
            try {
                refuseIf(cast && match !== text ? 'A cast must be the whole value.' : undefined);
                const found = evaluate(body, cast, path, variables, placement);
                if (cast)
                    whole = found;
                return String(found);
            }
            catch (error) {
                const shown = match.replace(/^(\$\{secrets\.[^:]*):-.*/s, '$1:-…}');
                problems.push((0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .problemAt */ .l4)(origin, `${shown}: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .messageOf */ .bD)(error)}`, path));
                return match;
            }
        });
        return whole ?? replaced;
    });
    (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_1__/* .refuseIfAny */ .Yb)(problems);
    return result;
}


/***/ }),

/***/ 8122:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Go: () => (/* binding */ storedManifests),
/* harmony export */   HN: () => (/* binding */ writeManifest),
/* harmony export */   ub: () => (/* binding */ storedHooks)
/* harmony export */ });
/* harmony import */ var _documents_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(5003);
/* harmony import */ var _yaml_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4088);


function readStored(text, revision) {
    return (0,_documents_js__WEBPACK_IMPORTED_MODULE_0__/* .readManifests */ .PX)({ file: `revision ${revision.number}`, text, kind: 'stored' }, (0,_yaml_js__WEBPACK_IMPORTED_MODULE_1__/* .newReading */ .Rt)()) ?? [];
}
function storedManifests(revision) {
    return readStored(revision.manifest, revision);
}
function storedHooks(revision) {
    return revision.hooks.flatMap(({ manifest }) => readStored(manifest, revision));
}
/** Helm takes a manifest that starts with `{` for JSON, so even the first document gets its separator. */
function writeManifest(objects) {
    return objects.map((object) => `---\n${(0,_yaml_js__WEBPACK_IMPORTED_MODULE_1__/* .writeYaml */ .Vd)(object)}`).join('');
}


/***/ }),

/***/ 4088:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  Rt: () => (/* binding */ newReading),
  gM: () => (/* binding */ readYaml),
  ZF: () => (/* binding */ splitDocuments),
  Vd: () => (/* binding */ writeYaml)
});

// EXTERNAL MODULE: ./node_modules/js-yaml/dist/js-yaml.mjs
var js_yaml = __webpack_require__(3243);
// EXTERNAL MODULE: ./src/model/limits.ts
var limits = __webpack_require__(817);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
;// CONCATENATED MODULE: ./src/manifest/yaml-lines.ts

function offsetOf(event) {
    if (event.type === js_yaml/* EVENT_ID */.hy.SCALAR)
        return event.valueStart;
    if (event.type === js_yaml/* EVENT_ID */.hy.ALIAS)
        return event.anchorStart;
    return 'start' in event ? event.start : 0;
}
function toTree(source, events) {
    let next = 1;
    const read = () => {
        const event = events[next++];
        const node = { offset: offsetOf(event), children: [] };
        if (event.type === js_yaml/* EVENT_ID */.hy.SCALAR)
            node.scalar = (0,js_yaml/* getScalarValue */.KE)(source, event);
        if (event.type !== js_yaml/* EVENT_ID */.hy.MAPPING && event.type !== js_yaml/* EVENT_ID */.hy.SEQUENCE)
            return node;
        while (events[next]?.type !== js_yaml/* EVENT_ID */.hy.POP) {
            const first = read();
            node.children.push(event.type === js_yaml/* EVENT_ID */.hy.MAPPING ? { ...read(), key: first.scalar, offset: first.offset } : first);
        }
        next++;
        return node;
    };
    return read();
}
function childAt(node, step) {
    if (typeof step === 'number')
        return node.children[step];
    if (typeof step === 'string')
        return node.children.findLast(({ key }) => key === step);
    return node.children.find((item) => childAt(item, step.field)?.scalar === step.value);
}
function newlinesBefore(text, offset) {
    let lines = 0;
    for (let at = text.indexOf('\n'); at !== -1 && at < offset; at = text.indexOf('\n', at + 1))
        lines++;
    return lines;
}
/** Counts lines from 0 at the document's start. */
function firstLineOf(source, events) {
    return newlinesBefore(source, events[1] ? offsetOf(events[1]) : 0);
}
/** Finds the line of a field, or of its nearest parent that is written out. */
function lineFinder(source, events) {
    const root = toTree(source, events);
    return (path) => {
        let node = root;
        for (const step of path) {
            const child = childAt(node, step);
            if (!child)
                break;
            node = child;
        }
        return newlinesBefore(source, node.offset);
    };
}

// EXTERNAL MODULE: ./src/model/json.ts
var json = __webpack_require__(7979);
;// CONCATENATED MODULE: ./src/manifest/yaml-schema.ts


// kubectl reads scalars with go-yaml 2, which is neither YAML 1.1 nor 1.2.
const numberStarts = [...'+-.0123456789'];
function readInteger(source) {
    const [, sign, digits] = /^([+-]?)(0x[\da-f]+|0o?[0-7]+|0b[01]+|0|[1-9]\d*)$/i.exec(source.replaceAll('_', '')) ?? [];
    if (digits === undefined)
        return js_yaml/* NOT_RESOLVED */.Hg;
    const value = BigInt(digits.replace(/^0(?=\d)/, '0o')) * (sign === '-' ? -1n : 1n);
    if (value >= 2n ** 64n || value < -(2n ** 63n))
        return js_yaml/* NOT_RESOLVED */.Hg;
    return Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
function readFloat(source) {
    if (/^([+-]?\.(inf|Inf|INF)|\.(nan|NaN|NAN))$/.test(source))
        return NaN;
    const plain = source.replaceAll('_', '');
    const isFloat = /^[+-]?(\.\d+|\d+(\.\d*)?)(e[+-]?\d+)?$/i.test(plain) && !/^\.(_|.*(_$|__|_e|e[+-]?_))/i.test(source);
    return isFloat && Number.isFinite(Number(plain)) ? Number(plain) : js_yaml/* NOT_RESOLVED */.Hg;
}
const scalarTags = [
    js_yaml/* boolYaml11Tag */.iE,
    (0,js_yaml/* defineScalarTag */.Gf)('tag:yaml.org,2002:int', {
        implicit: true,
        implicitFirstChars: numberStarts,
        resolve: readInteger,
        identify: (value) => typeof value === 'bigint' || Number.isSafeInteger(value),
        represent: String
    }),
    (0,js_yaml/* defineScalarTag */.Gf)('tag:yaml.org,2002:float', {
        implicit: true,
        implicitFirstChars: numberStarts,
        resolve: readFloat,
        identify: (value) => typeof value === 'number',
        represent: (value) => (Number.isInteger(value) ? value.toExponential() : String(value))
    })
];
/** A mapping as written: in order, with its repeated keys and merges. */
class Pairs {
    items = [];
}
const pairsTag = (0,js_yaml/* defineMappingTag */.bH)('tag:yaml.org,2002:map', {
    create: () => new Pairs(),
    addPair: (pairs, key, value) => {
        pairs.items.push([key, value]);
        return '';
    },
    has: () => false,
    keys: () => [],
    get: () => undefined,
    identify: () => false
});
const mergeKey = Symbol('<<');
const readingSchema = js_yaml/* CORE_SCHEMA */.OU.withTags(scalarTags, pairsTag, (0,js_yaml/* defineScalarTag */.Gf)('tag:kube-release,2026:merge', {
    implicit: true,
    implicitFirstChars: ['<'],
    resolve: (source) => (source === '<<' ? mergeKey : js_yaml/* NOT_RESOLVED */.Hg),
    identify: () => false
}), (0,js_yaml/* defineScalarTag */.Gf)('tag:yaml.org,2002:binary', { resolve: json/* fromBase64 */.Ey, identify: () => false }), (0,js_yaml/* defineScalarTag */.Gf)('tag:yaml.org,2002:timestamp', { resolve: (source) => source, identify: () => false }));
/** Quotes every string that kubectl or Helm would read as something else. */
const writingSchema = js_yaml/* CORE_SCHEMA */.OU.withTags(scalarTags, js_yaml/* mergeTag */.LJ);

;// CONCATENATED MODULE: ./src/manifest/yaml.ts





const newReading = () => ({ warnings: [], aliasedValues: 0 });
const templateAdvice = 'Deploy a Helm chart with the chart input; in a manifest, write ${vars.NAME}.';
/** Splits as kubectl does, so that one broken document does not hide the errors of the next. */
function* splitDocuments(text) {
    let line = 1;
    let start = 0;
    // A JSON stream has no separator: an object simply starts where the last one ended.
    const separator = /^\s*\{\s*"/.test(text) ? /^---|(?<=\})(?=[ \t]*\n+\{)/gm : /^---(?=\s|$)/gm;
    for (const match of text.matchAll(separator)) {
        const source = text.slice(start, match.index);
        if (hasContent(source))
            yield { source, line };
        line += newlinesBefore(source, source.length);
        start = match.index + match[0].length;
    }
    if (hasContent(text.slice(start)))
        yield { source: text.slice(start), line };
}
const hasContent = (source) => /^[ \t]*[^\s#%]/m.test(source);
function exceedsValueLimit(source) {
    if (source.length <= limits/* limits */.F.values)
        return false;
    const separators = /[\n,]/g;
    for (let seen = 0; separators.test(source); seen++)
        if (seen >= limits/* limits */.F.values)
            return true;
    return false;
}
/** kubectl lets a line inside brackets or quotes stand as far left as it likes; js-yaml does not. */
function parseLeniently(original) {
    let source = original;
    let firstError;
    for (let mended = 0; mended < 2000; mended++) {
        try {
            return { source, events: (0,js_yaml/* parseEvents */.PH)(source, {}) };
        }
        catch (error) {
            const isIndent = error instanceof js_yaml/* YAMLException */.tB && error.reason.includes('deficient indentation');
            firstError ??= error;
            if (!isIndent || !error.mark || error.mark.position >= source.trimEnd().length)
                break;
            if (mended * source.length > limits/* limits */.F.bytes)
                break;
            const lineStart = source.lastIndexOf('\n', error.mark.position - 1) + 1;
            source = source.slice(0, lineStart) + ' '.repeat(40) + source.slice(lineStart);
        }
    }
    throw firstError;
}
/** js-yaml's own message quotes nearby lines, and its reason may quote a value: either could be a secret. */
function explain(error, source) {
    const line = source.split('\n')[error.mark?.line ?? 0] ?? '';
    if (/^ *\t/.test(line) || /\btab\b/.test(error.reason))
        return 'This line is indented with a tab. YAML allows only spaces.';
    if (/^[^"'#]*\{\{/.test(line))
        return `This is an unrendered {{ }} template. ${templateAdvice}`;
    if (/^(<{7}|={7}|>{7})/m.test(source))
        return 'This document holds a merge conflict. Resolve it.';
    if (/null byte|non-printable/.test(error.reason))
        return 'This line holds a control character. Save the file as UTF-8 text.';
    if (/^ *[\u00a0\u2000-\u200b\ufeff]/.test(line))
        return 'This line is indented with a no-break space. Use plain spaces.';
    if (/alias/.test(error.reason))
        return 'This line refers to an unknown anchor. Quote a value that starts with *.';
    if (/\btag\b/.test(error.reason))
        return 'This line has an unknown tag. Quote a value that starts with !.';
    if (error.reason.includes('deficient'))
        return 'A quote or bracket is still open at this line. Close it.';
    return `This is not valid YAML: ${error.reason.replace(/["'<].*/s, '').trim()}. Check the indentation and quotes here.`;
}
/** Turns parsed nodes into plain values: expands aliases within their budget, and applies merges. */
function toPlain(root, origin, reading) {
    const seen = new Set();
    const refuse = (message, path) => {
        throw new problem/* Refusal */.P_([(0,problem/* problemAt */.l4)(origin, message, path)]);
    };
    const copy = (node, path, isRepeat) => {
        const weight = 1 + (typeof node === 'string' ? node.length >> 6 : 0);
        if (isRepeat || (weight > 16 && seen.has(node)))
            reading.aliasedValues += weight;
        if (reading.aliasedValues > limits/* limits */.F.aliasedValues || path.length > 200) {
            refuse(`Aliases expand to more than ${limits/* limits */.F.aliasedValues} values. Write the repeated parts out, or use fewer.`, []);
        }
        if (Number.isNaN(node))
            refuse('Kubernetes has no .inf or .nan. Quote the value.', path);
        const repeats = isRepeat || seen.has(node);
        if (typeof node === 'object' || weight > 16)
            seen.add(node);
        if (Array.isArray(node))
            return node.map((item, index) => copy(item, [...path, index], repeats));
        if (!(node instanceof Pairs))
            return node === mergeKey ? '<<' : node;
        const fields = new Map();
        const written = new Set();
        for (const [key, value] of node.items) {
            if (key === mergeKey) {
                for (const merged of [value].flat().reverse()) {
                    if (!(merged instanceof Pairs))
                        refuse('<< can only merge a mapping, or a list of them.', [...path, '<<']);
                    for (const entry of Object.entries(copy(merged, path, repeats)))
                        fields.set(...entry);
                }
                continue;
            }
            if (key instanceof Pairs)
                refuse(`This is an unrendered {{ }} template. ${templateAdvice}`, path);
            if (typeof key === 'object')
                refuse('A key must be text. Quote it.', path);
            const name = String(key);
            if (written.has(name) && !repeats) {
                const isSecondObject = path.length === 0 && name === 'kind';
                if (isSecondObject)
                    refuse('A second object starts here. Put a line with --- between two objects.', [name]);
                reading.warnings.push((0,problem/* problemAt */.l4)(origin, `The key ${name} stands twice. The last one counts.`, [...path, name]));
            }
            written.add(name);
            fields.set(name, copy(value, [...path, name], repeats));
        }
        return Object.fromEntries(fields);
    };
    return copy(root, [], false);
}
function readDocument(text, file, line, reading) {
    if (exceedsValueLimit(text)) {
        throw new problem/* Refusal */.P_([(0,problem/* problemAt */.l4)({ file, line }, `This document has more than ${limits/* limits */.F.values} values. Split it.`)]);
    }
    try {
        const { source, events } = parseLeniently(text);
        let findLine;
        const origin = {
            file,
            line: line + firstLineOf(source, events),
            lineOf: (path) => line + (findLine ??= lineFinder(source, (0,js_yaml/* parseEvents */.PH)(source, {})))(path)
        };
        return (0,js_yaml/* constructFromEvents */.fw)(events, { source, schema: readingSchema, json: true, maxAliases: -1 })
            .filter((node) => node !== null)
            .map((node) => ({ value: toPlain(node, origin, reading), origin, source }));
    }
    catch (error) {
        if (!(error instanceof js_yaml/* YAMLException */.tB))
            throw error;
        throw new problem/* Refusal */.P_([(0,problem/* problemAt */.l4)({ file, line: line + (error.mark?.line ?? 0) }, explain(error, text))]);
    }
}
/** Reads YAML or JSON as kubectl does. Documents without content are left out. */
function readYaml(text, file, reading = newReading()) {
    const problems = [];
    const documents = [];
    // Joining files with `cat` leaves their byte order marks at the start of lines.
    for (const { source, line } of splitDocuments(text.replace(/\r\n?/g, '\n').replace(/^\ufeff/gm, ''))) {
        documents.push(...((0,problem/* collect */.Fo)(problems, () => readDocument(source, file, line, reading)) ?? []));
        if (reading.aliasedValues > limits/* limits */.F.aliasedValues)
            break;
    }
    (0,problem/* refuseIfAny */.Yb)(problems);
    return documents;
}
function writeYaml(value) {
    return (0,js_yaml/* dump */.Bh)(value, { schema: writingSchema, noRefs: true, lineWidth: -1, sortKeys: true, skipInvalid: true });
}


/***/ }),

/***/ 7416:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   u: () => (/* binding */ typesDefinedBy)
/* harmony export */ });
/* harmony import */ var _field_path_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(885);
/* harmony import */ var _kinds_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(522);


/** The types that a CustomResourceDefinition brings; none for any other object. */
function typesDefinedBy(object) {
    if (!(0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isKind */ .VF)(object, _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.definition))
        return [];
    return (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(object, 'spec', 'versions')
        .filter((version) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(version, 'served') !== false)
        .map((version) => ({
        apiVersion: `${(0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(object, 'spec', 'group')}/${(0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(version, 'name')}`,
        kind: (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(object, 'spec', 'names', 'kind') ?? '',
        plural: (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(object, 'spec', 'names', 'plural') ?? '',
        namespaced: (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(object, 'spec', 'scope') === 'Namespaced'
    }));
}


/***/ }),

/***/ 885:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $6: () => (/* binding */ textAt),
/* harmony export */   Rr: () => (/* binding */ parsePath),
/* harmony export */   fK: () => (/* binding */ valueAt),
/* harmony export */   gT: () => (/* binding */ listAt),
/* harmony export */   jV: () => (/* binding */ formatPath),
/* harmony export */   to: () => (/* binding */ mapStrings)
/* harmony export */ });
/* harmony import */ var _object_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7278);

const step = /(?:^|\.)([^.[\]"'=\s]+)|\[(\d+)\]|\[(["'])(.*?)\3\]|\[(\w+)="?([^\]"]*)"?\]/gy;
/** Reads `status.loadBalancer.ingress[0].ip`, `data["tls.crt"]` or `.spec.containers[name="app"].image`. */
function parsePath(text) {
    const matches = [...text.matchAll(step)];
    if (text === '' || matches.map(([whole]) => whole).join('') !== text)
        return undefined;
    return matches.map(([, name, index, , quoted, field = '', value = '']) => name ?? quoted ?? (index ? Number(index) : { field, value }));
}
function formatPath(path) {
    const steps = path.map((part) => {
        if (typeof part === 'object')
            return `[${part.field}=${part.value}]`;
        return typeof part === 'string' && /^[\w-]+$/.test(part) ? `.${part}` : `[${JSON.stringify(part)}]`;
    });
    return steps.join('').replace(/^\./, '');
}
function child(value, part) {
    if (!Array.isArray(value)) {
        return (0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .isFields */ .Ce)(value) && typeof part !== 'object' && Object.hasOwn(value, part) ? value[part] : undefined;
    }
    if (typeof part !== 'object')
        return value[Number(part)];
    return value.find((item) => (0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .isFields */ .Ce)(item) && String(item[part.field]) === part.value);
}
function valueAt(value, ...path) {
    return path.reduce(child, value);
}
function textAt(value, ...path) {
    const found = valueAt(value, ...path);
    return typeof found === 'string' ? found : undefined;
}
function listAt(value, ...path) {
    const found = valueAt(value, ...path);
    return Array.isArray(found) ? found : [];
}
/** A copy with every string value passed through `replace`. Keys are left alone. */
function mapStrings(value, replace, path = []) {
    if (typeof value === 'string')
        return replace(value, path);
    if (Array.isArray(value))
        return value.map((item, index) => mapStrings(item, replace, [...path, index]));
    if (!(0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .isFields */ .Ce)(value))
        return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, replace, [...path, key])]));
}


/***/ }),

/***/ 8507:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   F8: () => (/* binding */ groupOf),
/* harmony export */   Hj: () => (/* binding */ matchesName),
/* harmony export */   KH: () => (/* binding */ groupKind),
/* harmony export */   QC: () => (/* binding */ displayName),
/* harmony export */   TH: () => (/* binding */ idOf),
/* harmony export */   TN: () => (/* binding */ keyOf),
/* harmony export */   j1: () => (/* binding */ namespaceId),
/* harmony export */   ye: () => (/* binding */ parseObjectName)
/* harmony export */ });
function groupOf({ apiVersion, kind }) {
    const group = apiVersion.includes('/') ? apiVersion.slice(0, apiVersion.indexOf('/')) : '';
    // These kinds changed their group, and an old history may still use the first one.
    if (group === 'extensions')
        return ['Ingress', 'NetworkPolicy'].includes(kind) ? 'networking.k8s.io' : 'apps';
    return group;
}
/** `Deployment.apps`, or `Secret` for the core group. */
function groupKind(id) {
    const group = groupOf(id);
    return group ? `${id.kind}.${group}` : id.kind;
}
/** Identity ignores the API version: every version shows the same object. */
function keyOf(id) {
    return `${groupKind(id)}/${id.namespace}/${id.name}`;
}
function idOf({ apiVersion, kind, metadata }) {
    return { apiVersion, kind, namespace: metadata.namespace ?? '', name: metadata.name };
}
function namespaceId(name) {
    return { apiVersion: 'v1', kind: 'Namespace', namespace: '', name };
}
/** `Kind/name`, with the namespace in between where it is not the release's. */
function displayName(id, release) {
    const isElsewhere = id.namespace !== '' && id.namespace !== release.namespace;
    return isElsewhere ? `${id.kind}/${id.namespace}/${id.name}` : `${id.kind}/${id.name}`;
}
function parseObjectName(text) {
    const [, kind, group, namespace, name] = /^([a-z][a-z0-9]*)(?:\.([^/\s]+))?\/(?:([^/\s]+)\/)?([^/\s]+)$/i.exec(text) ?? [];
    return kind && name ? { text, kind, group, namespace, name } : undefined;
}
function matchesName(wanted, id) {
    return (wanted.name === id.name &&
        wanted.kind.toLowerCase() === id.kind.toLowerCase() &&
        (wanted.group === undefined || wanted.group === (groupOf(id) || 'core')) &&
        (wanted.namespace === undefined || wanted.namespace === id.namespace));
}


/***/ }),

/***/ 1444:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Dy: () => (/* binding */ parseImageRule),
/* harmony export */   gp: () => (/* binding */ fullRepository),
/* harmony export */   s5: () => (/* binding */ splitImage)
/* harmony export */ });
/* harmony import */ var _problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8734);

function splitImage(image) {
    // A colon before the last slash belongs to the registry's port.
    const version = /(:[^:/@]*)?(@.*)?$/.exec(image)?.[0] ?? '';
    return { repository: image.slice(0, image.length - version.length), version };
}
/** One spelling for `nginx`, `library/nginx` and `docker.io/library/nginx`. */
function fullRepository(repository) {
    const short = repository.replace(/^((index|registry-1)\.)?docker\.io\//, '');
    if (/^([^/]*[.:][^/]*|localhost)\//.test(short))
        return short;
    return short.includes('/') ? `docker.io/${short}` : `docker.io/library/${short}`;
}
const validRepository = /^([\w.-]+(:\d+)?\/)?[a-z0-9][a-z0-9._-]*(\/[a-z0-9][a-z0-9._-]*)*$/;
const validVersion = /^(:\w[\w.-]{0,127})?(@[a-z0-9]+:[0-9a-f]{32,})?$/;
function parseImageRule(text) {
    const [first = '', second] = text.split(/\s*=\s*(.*)/);
    const to = splitImage(second ?? first);
    if (!validRepository.test(to.repository) || !validVersion.test(to.version)) {
        const hint = /[:@]$/.test(text)
            ? 'Its tag or digest is empty.'
            : 'Repositories are lower case; tags have letters, digits, "_", "." and "-".';
        throw new _problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`"${text}" is not a valid image reference. ${hint}`);
    }
    if (second === undefined && to.version === '') {
        throw new _problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`"${text}" changes nothing. Write repository:tag, repository@digest or old-repository=new-reference.`);
    }
    return { text, from: fullRepository(splitImage(first).repository), to };
}


/***/ }),

/***/ 7979:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ey: () => (/* binding */ fromBase64),
/* harmony export */   Rf: () => (/* binding */ fromJson),
/* harmony export */   TL: () => (/* binding */ isSameJson),
/* harmony export */   aB: () => (/* binding */ toJson),
/* harmony export */   nk: () => (/* binding */ toBase64),
/* harmony export */   qQ: () => (/* binding */ hashOf)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _object_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7278);


/** Integers past 2^53 are bigints inside the program, so that they reach the server digit for digit. */
function toJson(value) {
    try {
        return JSON.stringify(value);
    }
    catch {
        // A replacer is several times slower, so it is used only once a bigint has got in the way.
        return JSON.stringify(value, (_key, item) => (typeof item === 'bigint' ? JSON.rawJSON(String(item)) : item));
    }
}
function fromJson(text) {
    // A reviver makes parsing several times slower, and such numbers are rare.
    if (!/[:,[]-?\d{16}/.test(text))
        return JSON.parse(text);
    return JSON.parse(text, (_key, value, context) => {
        const isRounded = typeof value === 'number' && !Number.isSafeInteger(value) && /^-?\d+$/.test(context?.source ?? '');
        return isRounded ? BigInt(context?.source ?? '') : value;
    });
}
function toSortedJson(value) {
    if (Array.isArray(value))
        return `[${value.map(toSortedJson).join()}]`;
    if (!(0,_object_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(value))
        return typeof value === 'bigint' ? String(value) : JSON.stringify(value ?? null);
    const keys = Object.keys(value).filter((key) => value[key] !== undefined);
    return `{${keys.sort().map((key) => `${JSON.stringify(key)}:${toSortedJson(value[key])}`).join()}}`;
}
function isSameJson(a, b) {
    return toSortedJson(a) === toSortedJson(b);
}
/** A short hash that ignores the order of keys. With a key, it tells nothing about a guessable value. */
function hashOf(value, key) {
    const hash = key === undefined ? (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHash)('sha256') : (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.createHmac)('sha256', key);
    return hash.update(toSortedJson(value)).digest('hex').slice(0, 16);
}
const toBase64 = (text) => Buffer.from(text).toString('base64');
const fromBase64 = (encoded) => Buffer.from(encoded, 'base64').toString();


/***/ }),

/***/ 522:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ju: () => (/* binding */ Tier),
/* harmony export */   VF: () => (/* binding */ isKind),
/* harmony export */   Zy: () => (/* binding */ isRolledOut),
/* harmony export */   b8: () => (/* binding */ Kind),
/* harmony export */   gv: () => (/* binding */ isWorkload),
/* harmony export */   iN: () => (/* binding */ isCustomResource),
/* harmony export */   kx: () => (/* binding */ tierOf),
/* harmony export */   og: () => (/* binding */ isWebhook)
/* harmony export */ });
/* harmony import */ var _identity_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8507);

const Kind = {
    apiService: 'APIService.apiregistration.k8s.io',
    autoscaler: 'HorizontalPodAutoscaler.autoscaling',
    claim: 'PersistentVolumeClaim',
    clusterRole: 'ClusterRole.rbac.authorization.k8s.io',
    clusterRoleBinding: 'ClusterRoleBinding.rbac.authorization.k8s.io',
    configMap: 'ConfigMap',
    cronJob: 'CronJob.batch',
    daemonSet: 'DaemonSet.apps',
    definition: 'CustomResourceDefinition.apiextensions.k8s.io',
    deployment: 'Deployment.apps',
    httpRoute: 'HTTPRoute.gateway.networking.k8s.io',
    ingress: 'Ingress.networking.k8s.io',
    job: 'Job.batch',
    mutatingWebhook: 'MutatingWebhookConfiguration.admissionregistration.k8s.io',
    namespace: 'Namespace',
    pod: 'Pod',
    replicaSet: 'ReplicaSet.apps',
    replicationController: 'ReplicationController',
    role: 'Role.rbac.authorization.k8s.io',
    roleBinding: 'RoleBinding.rbac.authorization.k8s.io',
    secret: 'Secret',
    service: 'Service',
    serviceAccount: 'ServiceAccount',
    statefulSet: 'StatefulSet.apps',
    validatingWebhook: 'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
    volume: 'PersistentVolume'
};
function isKind(id, ...kinds) {
    return kinds.includes((0,_identity_js__WEBPACK_IMPORTED_MODULE_0__/* .groupKind */ .KH)(id));
}
const builtInGroups = /^(|apps|autoscaling|batch|policy|(admissionregistration|apiextensions|apiregistration|certificates|coordination|discovery|events|flowcontrol\.apiserver|networking|node|rbac\.authorization|resource|scheduling|storage)\.k8s\.io)$/;
function isCustomResource(id) {
    return !builtInGroups.test((0,_identity_js__WEBPACK_IMPORTED_MODULE_0__/* .groupOf */ .F8)(id));
}
/** Kinds that replace their pods when their template changes. */
function isRolledOut(id) {
    return isKind(id, Kind.deployment, Kind.statefulSet, Kind.daemonSet);
}
function isWorkload(id) {
    return isRolledOut(id) || isKind(id, Kind.replicaSet, Kind.replicationController, Kind.job, Kind.cronJob, Kind.pod);
}
function isWebhook(id) {
    return isKind(id, Kind.mutatingWebhook, Kind.validatingWebhook, Kind.apiService);
}
/** Lower tiers are written first and deleted last. */
const Tier = { namespace: 0, configuration: 1, workload: 2, webhook: 3, consumer: 4 };
function tierOf(id) {
    if (isKind(id, Kind.namespace))
        return Tier.namespace;
    if (isWorkload(id))
        return Tier.workload;
    if (isWebhook(id))
        return Tier.webhook;
    if (isCustomResource(id) || isKind(id, Kind.ingress, Kind.autoscaler))
        return Tier.consumer;
    return Tier.configuration;
}


/***/ }),

/***/ 817:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   F: () => (/* binding */ limits),
/* harmony export */   l: () => (/* binding */ MiB)
/* harmony export */ });
const MiB = 1024 * 1024;
/** Bounds on what is read, far above real use. docs/manifests.md states them. */
const limits = {
    bytes: 64 * MiB,
    objects: 10_000,
    /** In one YAML document, with its aliases expanded. */
    values: 1_000_000,
    /** What aliases may add to all documents together. */
    aliasedValues: 1_000_000
};


/***/ }),

/***/ 7278:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ce: () => (/* binding */ isFields),
/* harmony export */   HS: () => (/* binding */ isSubset),
/* harmony export */   Lw: () => (/* binding */ overlay),
/* harmony export */   Uz: () => (/* binding */ withMetadata),
/* harmony export */   cJ: () => (/* binding */ omit),
/* harmony export */   lW: () => (/* binding */ annotationOf)
/* harmony export */ });
function isFields(value) {
    return typeof value === 'object' && value !== null && !Array.isArray(value);
}
function annotationOf(object, name) {
    return object?.metadata.annotations?.[name];
}
function withMetadata(object, added) {
    const metadata = { ...object.metadata };
    for (const section of ['labels', 'annotations']) {
        const entries = added[section] ?? {};
        if (Object.keys(entries).length > 0)
            metadata[section] = { ...metadata[section], ...entries };
    }
    return { ...object, metadata };
}
function omit(fields, isDropped) {
    return Object.fromEntries(Object.entries(fields ?? {}).filter(([key]) => !isDropped(key)));
}
/** Mappings are merged at any depth; any other value of `top` wins. */
function overlay(base, top) {
    if (!isFields(base) || !isFields(top))
        return top;
    return { ...base, ...Object.fromEntries(Object.entries(top).map(([key, value]) => [key, overlay(base[key], value)])) };
}
/** Whether everything in `part` stands in `whole`, which may add defaults at any depth. */
function isSubset(part, whole) {
    if (part === null || part === undefined)
        return true;
    if (Array.isArray(part)) {
        const items = Array.isArray(whole) ? whole : [];
        return part.length === items.length && part.every((item, index) => isSubset(item, items[index]));
    }
    if (!isFields(part))
        return part === whole;
    return Object.entries(part).every(([key, value]) => isSubset(value, isFields(whole) ? whole[key] : undefined));
}


/***/ }),

/***/ 5093:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Bg: () => (/* binding */ resultOf),
/* harmony export */   Xb: () => (/* binding */ isChange),
/* harmony export */   jV: () => (/* binding */ refusedOutcome)
/* harmony export */ });
function resultOf(status, parts = {}) {
    const empty = { resources: [], jobs: {}, problems: [], failures: [], remarks: [] };
    return { status, succeeded: status !== 'failed', ...empty, ...parts };
}
/** For inputs that could not be read, so that nothing was run. */
function refusedOutcome(problems, given) {
    const release = { name: given.get('release')?.trim() ?? '', namespace: given.get('namespace')?.trim() ?? '' };
    return {
        ...resultOf('failed', { problems }),
        command: 'deploy',
        dryRun: false,
        release,
        durationMs: 0,
        cancelled: false,
        warnings: []
    };
}
function isChange({ change }) {
    return change !== 'unchanged' && change !== 'kept';
}


/***/ }),

/***/ 7660:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   D0: () => (/* binding */ podTemplateOf),
/* harmony export */   EW: () => (/* binding */ configUsesOf),
/* harmony export */   Mz: () => (/* binding */ containersOf),
/* harmony export */   TI: () => (/* binding */ allConfigUsesOf),
/* harmony export */   pO: () => (/* binding */ podSpecsOf)
/* harmony export */ });
/* harmony import */ var _field_path_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(885);
/* harmony import */ var _kinds_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(522);
/* harmony import */ var _object_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7278);



function isPodSpec(value) {
    const containers = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(value, 'containers');
    return containers.length > 0 && containers.every((container) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(container, 'name') !== undefined);
}
function findPodSpecs(value) {
    if (Array.isArray(value))
        return value.flatMap(findPodSpecs);
    if (!(0,_object_js__WEBPACK_IMPORTED_MODULE_2__/* .isFields */ .Ce)(value))
        return [];
    return isPodSpec(value) ? [value] : Object.values(value).flatMap(findPodSpecs);
}
/** Found by shape, because a custom resource may keep its pod templates anywhere. */
function podSpecsOf(object) {
    return (0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isWorkload */ .gv)(object) || (0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isCustomResource */ .iN)(object) ? findPodSpecs(object.spec) : [];
}
function podTemplateOf(object) {
    const places = [
        (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(object, 'spec', 'jobTemplate', 'spec', 'template'),
        (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(object, 'spec', 'template'),
        object
    ];
    return places.find((place) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(place, 'spec', 'containers').length > 0);
}
function containersOf(spec) {
    return [...(0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(spec, 'initContainers'), ...(0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(spec, 'containers')].filter(_object_js__WEBPACK_IMPORTED_MODULE_2__/* .isFields */ .Ce);
}
function configUsesOf(spec, namespace) {
    const usesOf = (kind, reference) => {
        const name = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(reference, 'name') ?? (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(reference, 'secretName');
        if (!name)
            return [];
        const use = {
            source: { apiVersion: 'v1', kind, namespace, name },
            optional: (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(reference, 'optional') === true
        };
        const items = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(reference, 'items');
        return (items.length > 0 ? items : [reference]).map((item) => ({ ...use, key: (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(item, 'key') }));
    };
    const inEach = (holders, configMap, secret) => holders.flatMap((holder) => [
        ...usesOf('ConfigMap', (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(holder, configMap)),
        ...usesOf('Secret', (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(holder, secret))
    ]);
    const containers = containersOf(spec);
    const variables = containers.flatMap((container) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(container, 'env').map((env) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(env, 'valueFrom')));
    const volumes = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(spec, 'volumes').flatMap((volume) => [volume, ...(0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(volume, 'projected', 'sources')]);
    return [
        ...inEach(variables, 'configMapKeyRef', 'secretKeyRef'),
        ...inEach(containers.flatMap((container) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(container, 'envFrom')), 'configMapRef', 'secretRef'),
        ...inEach(volumes, 'configMap', 'secret')
    ];
}
function allConfigUsesOf(object) {
    return podSpecsOf(object).flatMap((spec) => configUsesOf(spec, object.metadata.namespace ?? ''));
}


/***/ }),

/***/ 8734:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   $t: () => (/* binding */ placeOf),
/* harmony export */   Fo: () => (/* binding */ collect),
/* harmony export */   GW: () => (/* binding */ problemsOf),
/* harmony export */   P_: () => (/* binding */ Refusal),
/* harmony export */   Yb: () => (/* binding */ refuseIfAny),
/* harmony export */   _4: () => (/* binding */ keepRefusal),
/* harmony export */   au: () => (/* binding */ didYouMean),
/* harmony export */   bD: () => (/* binding */ messageOf),
/* harmony export */   dE: () => (/* binding */ formatPlace),
/* harmony export */   l4: () => (/* binding */ problemAt),
/* harmony export */   pA: () => (/* binding */ nearest)
/* harmony export */ });
/* harmony import */ var fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1916);

function placeOf(origin, path) {
    return { file: origin.file, line: (path && origin.lineOf?.(path)) ?? origin.line };
}
function problemAt(origin, message, path) {
    return { message, place: origin && placeOf(origin, path) };
}
function formatPlace({ file, line }) {
    return line === undefined ? file : `${file}:${line}`;
}
/** The command cannot go on, for reasons that the user can mend. */
class Refusal extends Error {
    problems;
    constructor(problems) {
        const all = typeof problems === 'string' ? [{ message: problems }] : problems;
        super(all.map(({ message }) => message).join('\n'));
        this.problems = all;
    }
}
function refuseIfAny(problems) {
    if (problems.length > 0)
        throw new Refusal(problems);
}
function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
}
function problemsOf(error) {
    return error instanceof Refusal ? error.problems : [{ message: messageOf(error) }];
}
/** Runs a check and keeps its refusal, so that one report can hold every problem. */
function collect(problems, check) {
    try {
        return check();
    }
    catch (error) {
        return keepRefusal(problems, error);
    }
}
function keepRefusal(problems, error) {
    if (!(error instanceof Refusal))
        throw error;
    for (const problem of error.problems)
        problems.push(problem);
    return undefined;
}
function nearest(typed, known) {
    return known.length > 0 ? (0,fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__/* .closest */ .kp)(typed, known) : undefined;
}
/** A sentence to append, or nothing where no name comes close. */
function didYouMean(typed, known) {
    const name = nearest(typed, known);
    return name !== undefined && (0,fastest_levenshtein__WEBPACK_IMPORTED_MODULE_0__/* .distance */ .Io)(typed, name) <= Math.max(2, typed.length / 2) ? ` Did you mean ${name}?` : '';
}


/***/ }),

/***/ 5871:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   H: () => (/* binding */ remembered)
/* harmony export */ });
/** The map's value for a key, made on first use. */
function remembered(map, key, make) {
    if (!map.has(key))
        map.set(key, make());
    return map.get(key);
}


/***/ }),

/***/ 3552:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   D0: () => (/* binding */ isOwnedBy),
/* harmony export */   JU: () => (/* binding */ Label),
/* harmony export */   Pl: () => (/* binding */ prefix),
/* harmony export */   Ql: () => (/* binding */ isMarkedKeep),
/* harmony export */   SA: () => (/* binding */ patchManager),
/* harmony export */   SG: () => (/* binding */ withTags),
/* harmony export */   Tg: () => (/* binding */ releaseSelector),
/* harmony export */   YH: () => (/* binding */ Annotation),
/* harmony export */   bf: () => (/* binding */ ownerOf),
/* harmony export */   fg: () => (/* binding */ replicasManager),
/* harmony export */   wM: () => (/* binding */ fieldManager)
/* harmony export */ });
/* harmony import */ var _object_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7278);

const prefix = 'kube-release/';
/** Helm's own manager name, so that either tool can drop a field that the other set. */
const fieldManager = 'helm';
/** Holds `replicas` for an autoscaler that has not written it yet. */
const replicasManager = 'kube-release-replicas';
const Label = {
    managedBy: 'app.kubernetes.io/managed-by',
    release: `${prefix}name`,
    scripts: `${prefix}scripts`,
    previewOf: `${prefix}preview-of`
};
/** Annotations that are written or read by the program. Those that users write are in manifest/directives.ts. */
const Annotation = {
    releaseName: 'meta.helm.sh/release-name',
    releaseNamespace: 'meta.helm.sh/release-namespace',
    resourcePolicy: 'helm.sh/resource-policy',
    hook: 'helm.sh/hook',
    lastApplied: 'kubectl.kubernetes.io/last-applied-configuration',
    deploymentRevision: 'deployment.kubernetes.io/revision',
    templateGeneration: 'deprecated.daemonset.template.generation',
    configHash: `${prefix}config-hash`,
    configSources: `${prefix}config-sources`,
    jobHash: `${prefix}job-hash`,
    stopped: `${prefix}stopped`,
    preview: `${prefix}preview`
};
function patchManager(release) {
    return `${prefix}${release.namespace}/${release.name}`.slice(0, 128);
}
function withTags(object, release) {
    return (0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .withMetadata */ .Uz)(object, {
        labels: { [Label.managedBy]: 'Helm', [Label.release]: release.name },
        annotations: { [Annotation.releaseName]: release.name, [Annotation.releaseNamespace]: release.namespace }
    });
}
function ownerOf(object) {
    const name = (0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .annotationOf */ .lW)(object, Annotation.releaseName);
    return name ? { name, namespace: (0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .annotationOf */ .lW)(object, Annotation.releaseNamespace) ?? '' } : undefined;
}
function isOwnedBy(object, release) {
    const owner = ownerOf(object);
    return owner?.name === release.name && owner.namespace === release.namespace;
}
function isMarkedKeep(object) {
    return (0,_object_js__WEBPACK_IMPORTED_MODULE_0__/* .annotationOf */ .lW)(object, Annotation.resourcePolicy)?.trim().toLowerCase() === 'keep';
}
function releaseSelector(release) {
    return `${Label.release}=${release.name}`;
}


/***/ }),

/***/ 7913:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   g: () => (/* binding */ decodeText)
/* harmony export */ });
/* harmony import */ var _exodus_bytes_encoding_lite_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4838);

/** UTF-8, or whatever a byte order mark says: PowerShell's `>` writes UTF-16. */
function decodeText(bytes) {
    return (0,_exodus_bytes_encoding_lite_js__WEBPACK_IMPORTED_MODULE_0__/* .legacyHookDecode */ .Jv)(bytes);
}


/***/ }),

/***/ 9710:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   I: () => (/* binding */ accountsBoundBy),
/* harmony export */   J: () => (/* binding */ objectsUsedBy)
/* harmony export */ });
/* harmony import */ var _field_path_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(885);
/* harmony import */ var _identity_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8507);
/* harmony import */ var _kinds_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(522);
/* harmony import */ var _pod_spec_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7660);




function named(apiVersion, kind, namespace, name) {
    return kind && name ? [{ apiVersion, kind, namespace, name }] : [];
}
function usedByPods(spec, namespace) {
    return [
        ...(0,_pod_spec_js__WEBPACK_IMPORTED_MODULE_1__/* .configUsesOf */ .EW)(spec, namespace).map(({ source }) => source),
        ...named('v1', 'ServiceAccount', namespace, (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(spec, 'serviceAccountName')),
        ...named('scheduling.k8s.io/v1', 'PriorityClass', '', (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(spec, 'priorityClassName')),
        ...(0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .listAt */ .gT)(spec, 'imagePullSecrets').flatMap((secret) => named('v1', 'Secret', namespace, (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(secret, 'name'))),
        ...(0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .listAt */ .gT)(spec, 'volumes').flatMap((volume) => named('v1', _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.claim, namespace, (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(volume, 'persistentVolumeClaim', 'claimName')))
    ];
}
/** The service accounts that a RoleBinding or ClusterRoleBinding grants to. */
function accountsBoundBy(object) {
    if (!(0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isKind */ .VF)(object, _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.roleBinding, _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.clusterRoleBinding))
        return [];
    return (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .listAt */ .gT)(object, 'subjects')
        .filter((subject) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(subject, 'kind') === 'ServiceAccount')
        .flatMap((subject) => {
        const namespace = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(subject, 'namespace') ?? object.metadata.namespace ?? '';
        return named('v1', 'ServiceAccount', namespace, (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(subject, 'name'));
    });
}
/** The objects that this one names, and so cannot work without. */
function objectsUsedBy(object) {
    const namespace = object.metadata.namespace ?? '';
    const used = (0,_pod_spec_js__WEBPACK_IMPORTED_MODULE_1__/* .podSpecsOf */ .pO)(object).flatMap((spec) => usedByPods(spec, namespace));
    if (namespace)
        used.push((0,_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .namespaceId */ .j1)(namespace));
    if ((0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isKind */ .VF)(object, _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.roleBinding, _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.clusterRoleBinding)) {
        const kind = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(object, 'roleRef', 'kind');
        const name = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(object, 'roleRef', 'name');
        used.push(...named('rbac.authorization.k8s.io/v1', kind, kind === 'Role' ? namespace : '', name));
    }
    if ((0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isKind */ .VF)(object, _kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.secret)) {
        // The token controller deletes a token whose account does not exist.
        const account = (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(object, 'metadata', 'annotations', 'kubernetes.io/service-account.name');
        used.push(...named('v1', 'ServiceAccount', namespace, account));
    }
    if ((0,_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isWebhook */ .og)(object)) {
        for (const client of [object.spec, ...(0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .listAt */ .gT)(object, 'webhooks')]) {
            const field = (name) => (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(client, 'clientConfig', 'service', name) ?? (0,_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .textAt */ .$6)(client, 'service', name);
            used.push(...named('v1', 'Service', field('namespace') ?? '', field('name')));
        }
    }
    return used;
}


/***/ }),

/***/ 1017:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   KG: () => (/* binding */ asSentence),
/* harmony export */   U9: () => (/* binding */ count),
/* harmony export */   XT: () => (/* binding */ listSome),
/* harmony export */   a3: () => (/* binding */ formatDuration),
/* harmony export */   ml: () => (/* binding */ shorten),
/* harmony export */   uz: () => (/* binding */ splitLines)
/* harmony export */ });
function count(amount, noun) {
    return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
function formatDuration(ms) {
    if (ms < 1000)
        return `${(ms / 1000).toFixed(1)}s`;
    const seconds = Math.round(ms / 1000);
    const parts = { h: Math.floor(seconds / 3600), m: Math.floor(seconds / 60) % 60, s: seconds % 60 };
    return Object.entries(parts)
        .flatMap(([unit, amount]) => (amount > 0 ? `${amount}${unit}` : []))
        .join('');
}
function listSome(items, most = 5) {
    const rest = items.length - most;
    return rest > 0 ? `${items.slice(0, most).join(', ')} and ${rest} more` : items.join(', ');
}
function shorten(text, most) {
    return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}
function asSentence(text) {
    const trimmed = text.trim();
    return /[.!?]$/.test(trimmed) ? trimmed : `${trimmed}.`;
}
function splitLines(text) {
    return text.split(/\r\n|[\r\n]/);
}


/***/ }),

/***/ 1651:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   c: () => (/* binding */ addressOf)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(885);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(522);


const isConcrete = (host) => typeof host === 'string' && !host.includes('*');
function balancerHost(object) {
    const ingress = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(object, 'status', 'loadBalancer', 'ingress', 0);
    const host = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(ingress, 'hostname') ?? (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(ingress, 'ip');
    return host?.includes(':') ? `[${host}]` : host;
}
function ingressAddress(ingress) {
    const host = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(ingress, 'spec', 'rules')
        .map((rule) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(rule, 'host'))
        .find(isConcrete) ?? balancerHost(ingress);
    const isSecured = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(ingress, 'spec', 'tls').some((tls) => {
        const hosts = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(tls, 'hosts');
        return hosts.length === 0 || hosts.includes(host) || hosts.includes(host?.replace(/^[^.]+/, '*'));
    });
    return host && `${isSecured ? 'https' : 'http'}://${host}`;
}
function routeAddress(route) {
    const host = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(route, 'spec', 'hostnames').find(isConcrete);
    // The listener is another object's; only a port or section name tells that it is plain.
    const parents = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(route, 'spec', 'parentRefs');
    const isPlain = parents.length > 0 &&
        parents.every((parent) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(parent, 'port') === 80 || (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .textAt */ .$6)(parent, 'sectionName') === 'http');
    return host && `${isPlain ? 'http' : 'https'}://${host}`;
}
function serviceAddress(service) {
    const host = balancerHost(service);
    const ports = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .listAt */ .gT)(service, 'spec', 'ports').map((port) => Number((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_1__/* .valueAt */ .fK)(port, 'port')));
    if (!host)
        return undefined;
    return ports.includes(443) ? `https://${host}` : `http://${host}${ports.includes(80) ? '' : `:${ports[0]}`}`;
}
/** Where people reach the release. */
function addressOf(objects) {
    const finders = [
        [_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.ingress, ingressAddress],
        [_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.httpRoute, routeAddress],
        [_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .Kind */ .b8.service, serviceAddress]
    ];
    return finders.flatMap(([kind, find]) => objects.filter((object) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_0__/* .isKind */ .VF)(object, kind)).map(find)).find(Boolean);
}


/***/ }),

/***/ 3919:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Pk: () => (/* binding */ usesConfigHash),
/* harmony export */   Yk: () => (/* binding */ withSpec),
/* harmony export */   zm: () => (/* binding */ buildBody)
/* harmony export */ });
/* harmony import */ var _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2582);
/* harmony import */ var _manifest_normalize_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4278);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(7278);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(3552);
/* harmony import */ var _config_hash_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(8714);
/* harmony import */ var _jobs_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(779);
/* harmony import */ var _ownership_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(9742);









function withSpec(object, fields) {
    const spec = { ...((0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .isFields */ .Ce)(object.spec) && object.spec), ...fields };
    return { ...object, spec: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .omit */ .cJ)(spec, (field) => spec[field] === undefined) };
}
function withoutDirectives(object) {
    const annotations = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .omit */ .cJ)(object.metadata.annotations, (name) => name.startsWith(_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .prefix */ .Pl));
    return (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .withMetadata */ .Uz)({ ...object, metadata: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .omit */ .cJ)(object.metadata, (field) => field === 'annotations') }, { annotations });
}
/** Builds exactly what is sent for a resource. Planning and rollout both call it, with what they know. */
function buildBody(resource, facts, basis) {
    const { release, hashKey, live } = basis;
    const resolution = (0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_0__/* .resolveDeferred */ .MT)(resource.object, facts.target);
    let body = (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_1__/* .foldStringData */ .DM)(resolution.value);
    let restartedBy = [];
    let jobHash;
    if ((0,_ownership_js__WEBPACK_IMPORTED_MODULE_7__/* .isPatched */ .oR)(resource, live, release))
        body = withoutDirectives(body);
    else if (resource.directives.mode !== 'external')
        body = (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .withTags */ .SG)(body, release);
    if ((0,_jobs_js__WEBPACK_IMPORTED_MODULE_6__/* .isTask */ .Id)(resource) && (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .isKind */ .VF)(body, _model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .Kind */ .b8.job)) {
        jobHash = (0,_jobs_js__WEBPACK_IMPORTED_MODULE_6__/* .jobHashOf */ .BQ)(body);
        body = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .withMetadata */ .Uz)(body, { annotations: { [_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .Annotation */ .YH.jobHash]: jobHash } });
    }
    if (usesConfigHash(resource) && !(0,_ownership_js__WEBPACK_IMPORTED_MODULE_7__/* .isPatched */ .oR)(resource, live, release)) {
        ;
        ({ body, restartedBy } = (0,_config_hash_js__WEBPACK_IMPORTED_MODULE_5__/* .stampConfig */ .A6)(body, { live, hashKey, states: facts.config, seen: basis.entry?.configSeen }));
    }
    else if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .isRolledOut */ .Zy)(body) && resource.directives.mode === 'owned')
        body = (0,_config_hash_js__WEBPACK_IMPORTED_MODULE_5__/* .keepStamp */ .VT)(body, live);
    const steady = basis.isAutoscaled ? withSpec(body, { replicas: undefined }) : body;
    return { body: live ? steady : body, hash: (0,_model_json_js__WEBPACK_IMPORTED_MODULE_2__/* .hashOf */ .qQ)(steady), jobHash, isResolved: resolution.isComplete, restartedBy };
}
function usesConfigHash({ id, directives }) {
    return (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .isRolledOut */ .Zy)(id) && directives.restartOnConfigChange && ['owned', 'create-or-patch'].includes(directives.mode);
}


/***/ }),

/***/ 8714:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   A6: () => (/* binding */ stampConfig),
/* harmony export */   LO: () => (/* binding */ missing),
/* harmony export */   PH: () => (/* binding */ recordedHashes),
/* harmony export */   VT: () => (/* binding */ keepStamp),
/* harmony export */   au: () => (/* binding */ hashUse),
/* harmony export */   tx: () => (/* binding */ useName)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(8507);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7979);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7278);
/* harmony import */ var _model_pod_spec_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7660);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(3552);






const missing = 'missing';
const useName = ({ source, key }) => `${source.kind}/${source.name}${key ? `:${key}` : ''}`;
function hashUse({ key }, source, hashKey) {
    const content = {
        ...((0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isFields */ .Ce)(source?.data) && source.data),
        ...((0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isFields */ .Ce)(source?.binaryData) && source.binaryData)
    };
    const isAbsent = key === undefined
        ? !source || (source.type === 'kubernetes.io/service-account-token' && !content.token)
        : !(key in content);
    return isAbsent ? missing : (0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .hashOf */ .qQ)(key === undefined ? content : content[key], hashKey);
}
/** Tells whether hashes were made with this key; a history that was lost took its key along. */
const keyMark = (hashKey) => (0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .hashOf */ .qQ)('key', hashKey).slice(0, 6);
function recordedHashes(live, hashKey) {
    const [mark, ...pairs] = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .annotationOf */ .lW)(live, _model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configSources)?.split(',') ?? [];
    return mark === keyMark(hashKey) ? Object.fromEntries(pairs.map((pair) => pair.split('='))) : {};
}
function withStamp(body, stamp) {
    const template = (0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_1__/* .podTemplateOf */ .D0)(body);
    if (!template || stamp === (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .textAt */ .$6)(template, 'metadata', 'annotations', _model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configHash))
        return body;
    const annotations = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .omit */ .cJ)(template.metadata?.annotations, (name) => name === _model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configHash);
    if (stamp !== undefined)
        annotations[_model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configHash] = stamp;
    const metadata = Object.keys(annotations).length > 0
        ? { ...template.metadata, annotations }
        : (0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .omit */ .cJ)(template.metadata, (field) => field === 'annotations');
    return { ...body, spec: { ...body.spec, template: { ...template, metadata } } };
}
/** The stamp that the pods already have. Removing it would restart them. */
function keepStamp(body, live) {
    return withStamp(body, (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .valueAt */ .fK)(live, 'spec', 'template', 'metadata', 'annotations', _model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configHash));
}
/**
 * The workload's own annotation has a hash for each source, which tells what changed.
 * Its template gets a new stamp only when one did, so that taking over a workload restarts nothing.
 */
function stampConfig(body, { live, states, seen, hashKey }) {
    const recorded = recordedHashes(live, hashKey);
    const inUse = new Set((live ? (0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_1__/* .allConfigUsesOf */ .TI)(live) : []).map(useName));
    const current = {};
    const changed = new Set();
    for (const use of (0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_1__/* .allConfigUsesOf */ .TI)(body)) {
        const name = useName(use);
        const state = states.get((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN)(use.source));
        const hash = state ? hashUse(use, state.after, hashKey) : recorded[name];
        if (hash === undefined)
            continue;
        current[name] = hash;
        const previous = (recorded[name] === missing ? seen?.[name] : undefined) ?? recorded[name] ?? hashUse(use, state?.before, hashKey);
        if (inUse.has(name) && previous !== hash)
            changed.add(`${use.source.kind}/${use.source.name}`);
    }
    const names = Object.keys(current).sort();
    const bare = {
        ...body,
        metadata: {
            ...body.metadata,
            annotations: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .omit */ .cJ)(body.metadata.annotations, (name) => name === _model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configSources)
        }
    };
    if (names.length === 0)
        return { body: keepStamp(bare, live), restartedBy: [] };
    const isNew = !live || changed.size > 0;
    const pairs = names.map((name) => `${name}=${(isNew ? undefined : recorded[name]) ?? current[name]}`);
    const annotated = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .withMetadata */ .Uz)(bare, {
        annotations: { [_model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .Annotation */ .YH.configSources]: [keyMark(hashKey), ...pairs].join() }
    });
    return { body: isNew ? withStamp(annotated, (0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .hashOf */ .qQ)(current)) : keepStamp(annotated, live), restartedBy: [...changed] };
}


/***/ }),

/***/ 5964:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   G2: () => (/* binding */ spareContainers),
/* harmony export */   ds: () => (/* binding */ claimsOf),
/* harmony export */   fo: () => (/* binding */ decideDeletion)
/* harmony export */ });
/* harmony import */ var _model_definition_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7416);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(7278);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(3552);
/* harmony import */ var _ownership_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(9742);







function isCovered(id, { allowDataLoss }) {
    return typeof allowDataLoss === 'boolean' ? allowDataLoss : allowDataLoss.some((name) => (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .matchesName */ .Hj)(name, id));
}
function whyProtected(entry, live, policy) {
    if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.namespace))
        return 'deleting it deletes everything in it';
    if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.definition))
        return 'deleting it deletes all its resources';
    if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.claim, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.volume))
        return 'it holds data';
    if (entry.mode === 'create-only')
        return 'it is create-only and cannot be made again';
    const hasFinalizers = (live.metadata.finalizers?.length ?? 0) > 0;
    if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isCustomResource */ .iN)(entry) && hasFinalizers && !policy.isUninstall)
        return 'its finalizer may delete what it manages';
    return undefined;
}
const protect = (id, why) => ({
    action: 'protect',
    reason: `${why}; allow-data-loss: ${id.kind}/${id.name} lets it go`
});
/** `claims` are those that a StatefulSet made. */
function decideDeletion(entry, live, policy, claims = []) {
    if (!live || entry.mode === 'external')
        return { action: 'forget' };
    const owner = (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .ownerOf */ .bf)(live);
    const isOurs = (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .isOwnedBy */ .D0)(live, policy.release) ||
        (!owner && entry.claimUid !== undefined && entry.claimUid === live.metadata.uid) ||
        (entry.isHook === true && (0,_ownership_js__WEBPACK_IMPORTED_MODULE_3__/* .isHelmsHook */ .Xp)(live));
    if (entry.mode === 'patch' || !isOurs) {
        const isPatched = live.metadata.managedFields?.some(({ manager }) => manager === (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .patchManager */ .SA)(policy.release));
        if (isPatched)
            return { action: 'unpatch' };
        if (entry.mode !== 'owned')
            return { action: 'forget' };
        return {
            action: 'keep',
            reason: owner ? `it now belongs to release ${owner.name}` : 'it is no longer tagged as part of this release'
        };
    }
    if ((0,_model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .isMarkedKeep */ .Ql)(live))
        return { action: 'keep', reason: 'it is marked helm.sh/resource-policy: keep' };
    if (live.metadata.deletionTimestamp || isCovered(entry, policy))
        return { action: 'delete' };
    const why = whyProtected(entry, live, policy);
    if (why)
        return protect(entry, why);
    const takesClaims = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(live, 'spec', 'persistentVolumeClaimRetentionPolicy', 'whenDeleted') === 'Delete';
    if (takesClaims && !claims.every((claim) => isCovered(claim, policy)))
        return protect(entry, 'its retention policy deletes its claims with it');
    return { action: 'delete' };
}
/** The claims that a StatefulSet made from its templates, which carry no tags of ours. */
function claimsOf(set, claims) {
    const prefixes = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .listAt */ .gT)(set, 'spec', 'volumeClaimTemplates').map((template) => `${(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(template, 'metadata', 'name')}-${set.metadata.name}-`);
    const labels = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(set, 'spec', 'selector', 'matchLabels');
    return claims
        .filter(({ metadata }) => prefixes.includes(metadata.name.replace(/\d+$/, '')) && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_6__/* .isSubset */ .HS)(labels, metadata.labels))
        .map(({ apiVersion, kind, metadata }) => {
        const { name, namespace = '', uid } = metadata;
        return { apiVersion, kind, namespace, name, mode: 'owned', declared: false, claimUid: uid };
    });
}
/** Deleting a Namespace or CRD would take along what the rule keeps, or what is still declared. */
function spareContainers(removals, declared, policy) {
    const survivors = [
        ...declared,
        ...removals.filter(({ action }) => action === 'keep' || action === 'protect').map(({ entry }) => entry)
    ];
    return removals.map((removal) => {
        const { entry, live, action } = removal;
        if (action !== 'delete' || !live || !(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.namespace, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.definition))
            return removal;
        const isNamespace = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.namespace);
        if (isNamespace && entry.name === policy.release.namespace && !policy.isUninstall) {
            return { ...removal, action: 'protect', reason: "it holds the release's history" };
        }
        const kinds = (0,_model_definition_js__WEBPACK_IMPORTED_MODULE_0__/* .typesDefinedBy */ .u)(live).map(_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .groupKind */ .KH);
        const inside = survivors.find((id) => (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .keyOf */ .TN)(id) !== (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .keyOf */ .TN)(entry) && (isNamespace ? id.namespace === entry.name : kinds.includes((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .groupKind */ .KH)(id))));
        return inside
            ? { ...removal, action: 'protect', reason: `deleting it would delete ${inside.kind}/${inside.name}, which stays` }
            : removal;
    });
}


/***/ }),

/***/ 8256:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Gy: () => (/* binding */ isSameObject),
/* harmony export */   VV: () => (/* binding */ withHiddenValues),
/* harmony export */   ax: () => (/* binding */ fingerprintOf),
/* harmony export */   j_: () => (/* binding */ withoutDropped),
/* harmony export */   n_: () => (/* binding */ diffOf)
/* harmony export */ });
/* harmony import */ var diff_lib_patch_create_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(6563);
/* harmony import */ var _manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4278);
/* harmony import */ var _manifest_yaml_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4088);
/* harmony import */ var _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(2582);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(885);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(7278);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3552);









/** Changes exactly when someone changes the object, and not with its status. */
function fingerprintOf(live) {
    return (0,_model_json_js__WEBPACK_IMPORTED_MODULE_3__/* .hashOf */ .qQ)([live.metadata.uid, (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutServerFields */ .dw)(live)]);
}
function isSameObject(a, b) {
    return (0,_model_json_js__WEBPACK_IMPORTED_MODULE_3__/* .isSameJson */ .TL)((0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutServerFields */ .dw)(a), (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutServerFields */ .dw)(b));
}
/** The item of another version of a list that corresponds to this one. */
function counterpart(list, item, index) {
    if (!Array.isArray(list))
        return undefined;
    const name = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(item, 'name');
    const namesakes = list.filter((other) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(other, 'name') === name);
    return name !== undefined && namesakes.length <= 1 ? namesakes[0] : list[index];
}
/** A dry run cannot show that a field of another manager will go, so what `previous` had and `body` lacks is taken out. */
function withoutDropped(result, previous, body) {
    if (Array.isArray(result) && Array.isArray(previous)) {
        return result.flatMap((item, index) => {
            const [was, is] = [counterpart(previous, item, index), counterpart(body, item, index)];
            return was !== undefined && is === undefined ? [] : [withoutDropped(item, was, is)];
        });
    }
    if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(result) || !(0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(previous))
        return result;
    return Object.fromEntries(Object.entries(result).flatMap(([key, value]) => {
        const [was, is] = [previous[key], (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(body, key)];
        if (was === undefined || was === null || is !== undefined)
            return [[key, withoutDropped(value, was, is)]];
        const rest = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(value) ? withoutDropped(value, was, undefined) : {};
        return Object.keys(rest).length > 0 ? [[key, rest]] : [];
    }));
}
/** Keeps of `shown` what the manifest names, and what differs from `other`. The rest is the server's defaults. */
function withoutDefaults(shown, other, body, isNewSide) {
    if (Array.isArray(shown)) {
        return shown.map((item, index) => withoutDefaults(item, counterpart(other, item, index), counterpart(body, item, index), isNewSide));
    }
    if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(shown))
        return shown;
    const isRelevant = ([key, value]) => {
        const otherValue = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(other, key);
        if ((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(body, key) !== undefined)
            return true;
        return !(0,_model_json_js__WEBPACK_IMPORTED_MODULE_3__/* .isSameJson */ .TL)(value, otherValue) && !(isNewSide && otherValue === undefined);
    };
    return Object.fromEntries(Object.entries(shown)
        .filter(isRelevant)
        .map(([key, value]) => [key, withoutDefaults(value, (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(other, key), (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(body, key), isNewSide)]));
}
const bookkeeping = [
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Label */ .JU.managedBy,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Label */ .JU.release,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.releaseName,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.releaseNamespace,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.configSources,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.configHash,
    _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.jobHash
];
function withoutBookkeeping(value) {
    if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(value))
        return value;
    const cleaned = Object.entries((0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .omit */ .cJ)(value, (key) => bookkeeping.includes(key))).map(([key, item]) => [
        key,
        ['metadata', 'spec', 'template', 'labels', 'annotations'].includes(key) ? withoutBookkeeping(item) : item
    ]);
    const isEmptyMap = ([key, item]) => ['labels', 'annotations'].includes(key) && (0,_model_json_js__WEBPACK_IMPORTED_MODULE_3__/* .isSameJson */ .TL)(item, {});
    return Object.fromEntries(cleaned.filter((entry) => !isEmptyMap(entry)));
}
/** A Secret with its key names only. `label` words each value. */
function withHiddenValues(object, label = () => '(hidden)') {
    if (!(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_4__/* .isKind */ .VF)(object, _model_kinds_js__WEBPACK_IMPORTED_MODULE_4__/* .Kind */ .b8.secret))
        return object;
    const hidden = (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutServerFields */ .dw)(object);
    for (const section of ['data', 'stringData']) {
        const values = hidden[section];
        if ((0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(values))
            hidden[section] = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, label(key, value)]));
    }
    return hidden;
}
/** A unified diff from the live object to `result`, without defaults, tags or Secret values. */
function diffOf(live, result, body) {
    const newLabel = (key, value) => {
        if (value === (0,_model_json_js__WEBPACK_IMPORTED_MODULE_3__/* .toBase64 */ .nk)(_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .knownLater */ .og))
            return _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .knownLater */ .og;
        const before = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(live, 'data', key);
        return before === undefined || before === value ? '(hidden)' : '(hidden, changed)';
    };
    const before = live && withoutBookkeeping((0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutServerFields */ .dw)(withHiddenValues(live)));
    const after = withoutBookkeeping((0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .withoutServerFields */ .dw)(withHiddenValues(result, newLabel)));
    const from = before ? (0,_manifest_yaml_js__WEBPACK_IMPORTED_MODULE_1__/* .writeYaml */ .Vd)(withoutDefaults(before, after, body, false)) : '';
    const to = (0,_manifest_yaml_js__WEBPACK_IMPORTED_MODULE_1__/* .writeYaml */ .Vd)(withoutDefaults(after, before, body, true));
    if (!before)
        return to.trimEnd().replace(/^/gm, '+');
    const patch = (0,diff_lib_patch_create_js__WEBPACK_IMPORTED_MODULE_8__/* .structuredPatch */ .YB)('', '', from, to, '', '', { context: 3, maxEditLength: 2000 });
    if (!patch)
        return '(too many changes to show)';
    return patch.hunks.map(({ lines }) => lines.join('\n')).join('\n@@\n');
}


/***/ }),

/***/ 7436:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   U6: () => (/* binding */ addEdges),
/* harmony export */   ZS: () => (/* binding */ explicitEdges),
/* harmony export */   im: () => (/* binding */ reachableFrom),
/* harmony export */   yN: () => (/* binding */ preHooks)
/* harmony export */ });
/* harmony import */ var _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2582);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_pod_spec_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7660);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(3552);
/* harmony import */ var _hooks_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(8707);
/* harmony import */ var _names_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(2471);








const preHooks = '#pre-hooks';
const ready = (on) => ({ on, until: 'ready', isExplicit: true });
function addEdges(graph, key, edges) {
    graph.set(key, [...(graph.get(key) ?? []), ...edges]);
}
function reachableFrom(graph, keys) {
    const reached = new Set(keys);
    for (const key of reached)
        for (const { on } of graph.get(key) ?? [])
            reached.add(on);
    return reached;
}
function dependentsOf(graph, keys) {
    const reversed = new Map([...graph.keys()].map((key) => [key, []]));
    for (const [key, edges] of graph)
        for (const edge of edges)
            reversed.get(edge.on)?.push({ ...edge, on: key });
    return reachableFrom(reversed, keys);
}
/** `depends-on` and references; for a rollback, the edges that the restored revision recorded. */
function declaredEdges({ resources, dormant, restores, occasion }, problems) {
    const active = new Set(resources.map(({ key }) => key));
    const names = new _names_js__WEBPACK_IMPORTED_MODULE_6__/* .Names */ .f([...resources, ...dormant]);
    const stored = new Map(restores?.data?.inventory.map((entry) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_7__/* .keyOf */ .TN)(entry), entry.after ?? []]));
    const targetsOf = ({ key, id, object, origin, directives }) => {
        if (restores || occasion === 'delete')
            return directives.hook ? [] : (stored.get(key) ?? []);
        const wanted = [
            ...directives.dependsOn.map((name) => [
                name,
                ['metadata', 'annotations', `${_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .prefix */ .Pl}depends-on`]
            ]),
            ...(0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_0__/* .referencesIn */ .ii)(object).map(({ reference, path }) => [reference.target, path])
        ];
        return wanted.flatMap(([name, path], index) => {
            try {
                const found = names.find(name, id.namespace).key;
                if (active.has(found) || index < directives.dependsOn.length)
                    return found;
                throw new Error(`${name.text} is a hook that does not run on this ${occasion}, so it has no field to read.`);
            }
            catch (error) {
                problems.push((0,_model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .problemAt */ .l4)(origin, (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .messageOf */ .bD)(error), path));
                return [];
            }
        });
    };
    return new Map(resources.map((resource) => [
        resource.key,
        [...new Set(targetsOf(resource))].filter((key) => active.has(key)).map(ready)
    ]));
}
const keysOf = (resources) => resources.map(({ key }) => key);
/** One barrier instead of an edge from each waiting object to each awaited one. */
function addBarrier(graph, barrier, edges, waiting) {
    if (edges.length === 0 || waiting.length === 0)
        return;
    graph.set(barrier, edges);
    for (const { key } of waiting)
        addEdges(graph, key, [ready(barrier)]);
}
/** An edge to "everything else", which leaves out the wait for those that opted out of it. */
const settled = ({ key, directives }, waits) => ({
    on: key,
    until: waits && directives.wait ? 'ready' : 'written',
    isExplicit: true
});
function addPhases(graph, main, all) {
    const before = keysOf(main.filter(({ directives }) => directives.phase === 'before'));
    const needed = reachableFrom(graph, before);
    const runsPods = ({ id, object, directives }) => directives.mode !== 'external' && ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isWorkload */ .gv)(id) || (0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_2__/* .podSpecsOf */ .pO)(object).length > 0);
    addBarrier(graph, '#before', before.map(ready), main.filter((one) => runsPods(one) && !needed.has(one.key)));
    const after = main.filter(({ directives }) => directives.phase === 'after');
    const later = dependentsOf(graph, keysOf(after));
    addBarrier(graph, '#all-else', all.filter(({ key }) => !later.has(key)).map((one) => settled(one, true)), after);
}
function addHooks(graph, pre, main, post, waits) {
    for (const hooks of [pre, post]) {
        for (const [index, hook] of hooks.entries())
            addEdges(graph, hook.key, keysOf(hooks.slice(Math.max(0, index - 1), index)).map(ready));
    }
    const groundwork = main.filter(({ id, object }) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(id, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.namespace, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.definition) || (!(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isWorkload */ .gv)(id) && object.metadata.labels?.[_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .Label */ .JU.scripts]));
    for (const { key } of pre)
        addEdges(graph, key, groundwork.map((one) => settled(one, false)));
    const needed = reachableFrom(graph, keysOf(pre));
    addBarrier(graph, preHooks, keysOf(pre).map(ready), [...main, ...post].filter(({ key }) => !needed.has(key)));
    const later = dependentsOf(graph, [
        ...keysOf(post),
        ...keysOf(main.filter(({ directives }) => directives.phase === 'after'))
    ]);
    addBarrier(graph, '#main', main.filter(({ key }) => !later.has(key)).map((one) => settled(one, waits)), post);
}
/** The edges that users asked for. */
function explicitEdges(target, waits, problems) {
    const graph = declaredEdges(target, problems);
    const { pre = [], main = [], post = [] } = Object.groupBy(target.resources, (one) => (0,_hooks_js__WEBPACK_IMPORTED_MODULE_5__/* .stageOf */ .gV)(one, target.occasion) ?? 'main');
    addHooks(graph, (0,_hooks_js__WEBPACK_IMPORTED_MODULE_5__/* .inHookOrder */ .lr)(pre), main, (0,_hooks_js__WEBPACK_IMPORTED_MODULE_5__/* .inHookOrder */ .lr)(post), waits);
    addPhases(graph, main, target.resources);
    return graph;
}


/***/ }),

/***/ 9619:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   ZG: () => (/* binding */ buildGraph),
/* harmony export */   ol: () => (/* binding */ isBarrier),
/* harmony export */   pk: () => (/* binding */ directDependencies)
/* harmony export */ });
/* harmony import */ var _model_definition_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7416);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(7278);
/* harmony import */ var _model_pod_spec_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7660);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8734);
/* harmony import */ var _model_remembered_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(5871);
/* harmony import */ var _model_usage_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(9710);
/* harmony import */ var _explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7436);










const isBarrier = (key) => key.startsWith('#');
const written = (on) => ({ on, until: 'written', isExplicit: false });
function findCycle(graph) {
    const finished = new Set();
    const trail = new Set();
    const visit = (key) => {
        if (trail.has(key))
            return [...trail].slice([...trail].indexOf(key));
        if (finished.has(key))
            return undefined;
        trail.add(key);
        for (const { on } of graph.get(key) ?? []) {
            const cycle = visit(on);
            if (cycle)
                return cycle;
        }
        trail.delete(key);
        finished.add(key);
        return undefined;
    };
    return graph.keys().map(visit).find(Boolean);
}
function refuseCycle(graph, byKey) {
    const cycle = findCycle(graph);
    if (!cycle)
        return;
    const members = cycle.flatMap((key) => byKey.get(key) ?? []);
    const names = [...members, ...members.slice(0, 1)].map(({ id, declaredName }) => `${id.kind}/${declaredName}`);
    const kinds = cycle.some(isBarrier) ? 'depends-on, reference, phase or hook' : 'depends-on or reference';
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_([
        (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .problemAt */ .l4)(members[0]?.origin, `These wait for each other: ${names.join(' → ')}. Remove one ${kinds}.`)
    ]);
}
function backendsOf(services, resources) {
    const selects = (service, { id, object }) => {
        const selector = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .valueAt */ .fK)(service.object, 'spec', 'selector');
        const labels = (0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_2__/* .podTemplateOf */ .D0)(object)?.metadata?.labels;
        return (id.namespace === service.id.namespace && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isFields */ .Ce)(selector) && labels !== undefined && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_7__/* .isSubset */ .HS)(selector, labels));
    };
    return resources.filter((resource) => services.some((service) => selects(service, resource)));
}
/** Each object after what it names. These yield where they would close a cycle. */
function addUsageEdges(graph, resources, byKey) {
    const definitions = new Map(resources.flatMap(({ key, object }) => (0,_model_definition_js__WEBPACK_IMPORTED_MODULE_0__/* .typesDefinedBy */ .u)(object).map((type) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .groupKind */ .KH)(type), key])));
    const firstWave = new Map();
    for (const resource of resources) {
        const used = (0,_model_usage_js__WEBPACK_IMPORTED_MODULE_4__/* .objectsUsedBy */ .J)(resource.object).flatMap((id) => byKey.get((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .keyOf */ .TN)(id)) ?? []);
        if ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isWebhook */ .og)(resource.id))
            used.push(...backendsOf(used.filter(({ id }) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(id, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.service)), resources));
        const edges = [...new Set(used)].map(({ key }) => written(key));
        const definition = definitions.get((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_8__/* .groupKind */ .KH)(resource.id));
        if (definition)
            edges.push({ on: definition, until: 'ready', isExplicit: false });
        // Only what a barrier holds back reaches far, and that part of the graph no longer changes.
        const leadsBack = (on) => (graph.get(on) ?? []).some((edge) => (isBarrier(edge.on)
            ? (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_9__/* .remembered */ .H)(firstWave, edge.on, () => (0,_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .reachableFrom */ .im)(graph, [edge.on]))
            : (0,_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .reachableFrom */ .im)(graph, [edge.on])).has(resource.key));
        (0,_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .addEdges */ .U6)(graph, resource.key, edges.filter(({ on }) => on !== resource.key && !leadsBack(on)));
        if (firstWave.values().some((reached) => reached.has(resource.key)))
            firstWave.clear();
    }
}
/** Each tier after the ones below, leaving out objects that wait explicitly, which would hold up unrelated ones. */
function addTierBarriers(graph, resources, byKey) {
    const ahead = (0,_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .reachableFrom */ .im)(graph, [_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .preHooks */ .yN]);
    const isFree = new Map();
    const waitsForNothing = (key, tier) => (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_9__/* .remembered */ .H)(isFree, key, () => (graph.get(key) ?? []).every(({ on, isExplicit }) => {
        const other = byKey.get(on);
        if (ahead.has(on) && (on === _explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .preHooks */ .yN || !isExplicit))
            return true;
        return !isExplicit && other !== undefined && (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .tierOf */ .kx)(other.id) <= tier && waitsForNothing(on, (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .tierOf */ .kx)(other.id));
    }));
    const members = resources.filter(({ key }) => !ahead.has(key));
    const free = members.filter(({ key, id, directives }) => directives.mode !== 'external' && waitsForNothing(key, (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .tierOf */ .kx)(id)));
    for (const tier of Object.values(_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Tier */ .Ju)) {
        graph.set(`#tier-${tier}`, free.filter(({ id }) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .tierOf */ .kx)(id) < tier).map(({ key }) => written(key)));
    }
    for (const { key, id } of members)
        (0,_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .addEdges */ .U6)(graph, key, [written(`#tier-${(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .tierOf */ .kx)(id)}`)]);
}
function buildGraph(target, waits, problems) {
    const byKey = new Map(target.resources.map((resource) => [resource.key, resource]));
    const graph = (0,_explicit_edges_js__WEBPACK_IMPORTED_MODULE_5__/* .explicitEdges */ .ZS)(target, waits, problems);
    refuseCycle(graph, byKey);
    addUsageEdges(graph, target.resources, byKey);
    addTierBarriers(graph, target.resources, byKey);
    return graph;
}
/** The objects that one names in `depends-on` or a reference, or follows as a hook. */
function directDependencies(graph, key) {
    return (graph.get(key) ?? []).filter(({ on, isExplicit }) => isExplicit && !isBarrier(on)).map(({ on }) => on);
}


/***/ }),

/***/ 3547:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   CK: () => (/* binding */ revisionsToTrim),
/* harmony export */   K9: () => (/* binding */ isLaterRun),
/* harmony export */   Kg: () => (/* binding */ isGood),
/* harmony export */   Kq: () => (/* binding */ newerRunThan),
/* harmony export */   es: () => (/* binding */ rollbackTarget),
/* harmony export */   mC: () => (/* binding */ lastGood),
/* harmony export */   mY: () => (/* binding */ knownInventory),
/* harmony export */   wj: () => (/* binding */ checkManaged)
/* harmony export */ });
/* harmony import */ var _manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4278);
/* harmony import */ var _manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8122);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8507);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8734);




function isGood(revision) {
    if (revision.status !== 'deployed' && revision.status !== 'superseded')
        return false;
    // Helm also supersedes revisions that failed.
    return revision.data?.succeeded ?? !/^(Release|Upgrade|Rollback) .*failed/.test(revision.description);
}
/** The revisions since the release was last uninstalled. */
function sinceInstall(history) {
    return history.slice(history.findLastIndex(({ status }) => status === 'uninstalled') + 1);
}
function lastGood(history) {
    return sinceInstall(history).findLast(isGood);
}
function checkManaged(history, release, mayAdopt) {
    if (mayAdopt || sinceInstall(history).length === 0 || history.some(({ data }) => data))
        return;
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_(`Release ${release.name} was installed by Helm. Set adopt: true to take it over, or choose another name.`);
}
/**
 * Everything that any revision may have created. Our own inventories are cumulative, so the latest is enough;
 * what Helm wrote after it is read from Helm's manifests.
 */
function knownInventory(history, release) {
    const lastOwn = history.findLastIndex(({ data }) => data);
    const inventory = new Map(history[lastOwn]?.data?.inventory.map((entry) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .keyOf */ .TN)(entry), entry]));
    for (const revision of sinceInstall(history.slice(lastOwn + 1))) {
        for (const entry of inventory.values())
            inventory.set((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .keyOf */ .TN)(entry), { ...entry, declared: false });
        const hooks = (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .storedHooks */ .ub)(revision);
        for (const manifest of [...(0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .storedManifests */ .Go)(revision), ...hooks]) {
            if (manifest.object.metadata.name === undefined)
                continue;
            const written = (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .idOf */ .TH)((0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .normalize */ .S8)(manifest).object);
            // The scope of a kind is not known here. Reading the live object settles it.
            const id = [written, { ...written, namespace: '' }].find((one) => inventory.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .keyOf */ .TN)(one))) ?? {
                ...written,
                namespace: written.namespace || release.namespace
            };
            const known = inventory.get((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .keyOf */ .TN)(id));
            inventory.set((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .keyOf */ .TN)(id), {
                mode: 'owned',
                ...known,
                ...id,
                declared: true,
                hash: undefined,
                isHook: hooks.includes(manifest) || undefined
            });
        }
    }
    return inventory;
}
function rollbackTarget(history, wanted) {
    const current = history.at(-1);
    const good = history.filter(isGood);
    const choices = good.length > 0 ? `Good revisions: ${good.map(({ number }) => number).join(', ')}.` : 'It has no good revision.';
    if (wanted !== undefined) {
        const revision = history.find(({ number }) => number === wanted);
        if (revision && isGood(revision))
            return revision;
        const why = revision ? `is ${revision.status} and was never complete` : 'is not in the history';
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_(`Revision ${wanted} ${why}. ${choices}`);
    }
    const abandoned = new Set(history.map(({ data }) => (data?.succeeded ? data.rolledBackFrom : undefined)));
    const revision = good.findLast((one) => one !== current && !abandoned.has(one.number));
    if (revision)
        return revision;
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_(`There is no earlier good revision to roll back to. ${choices}`);
}
function revisionsToTrim(history, most) {
    if (most === 0)
        return [];
    const good = history.findLast(isGood);
    const room = history.slice(-most).includes(good) || !good ? most : Math.max(1, most - 1);
    return history.slice(0, -room).filter((revision) => revision !== good);
}
function isLaterRun(run, than) {
    const isSameWorkflow = run?.workflow !== undefined && run.workflow === than.workflow && run.repository === than.repository;
    return isSameWorkflow && (run.number ?? 0) > (than.number ?? Infinity);
}
/** GitHub's `concurrency` does not keep the order of commits. A second attempt is a person's decision. */
function newerRunThan(run, history) {
    if ((run.attempt ?? 1) > 1)
        return undefined;
    return history
        .filter(isGood)
        .flatMap(({ data, confirmation }) => [data?.run, confirmation?.run])
        .findLast((other) => isLaterRun(other, run));
}


/***/ }),

/***/ 8707:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   AX: () => (/* binding */ isDeletedAfter),
/* harmony export */   Bc: () => (/* binding */ toStoredHooks),
/* harmony export */   _$: () => (/* binding */ isTestHook),
/* harmony export */   gV: () => (/* binding */ stageOf),
/* harmony export */   lr: () => (/* binding */ inHookOrder)
/* harmony export */ });
/* harmony import */ var _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(2582);
/* harmony import */ var _manifest_yaml_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4088);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(3552);






/** Undefined for a hook that does not fire on this occasion. */
function stageOf({ directives: { hook } }, occasion) {
    if (!hook)
        return 'main';
    return ['pre', 'post'].find((stage) => hook.events.includes(`${stage}-${occasion}`));
}
function isTestHook({ directives: { hook } }) {
    return hook?.events.every((event) => event.startsWith('test')) ?? false;
}
/** Helm runs them one by one. Within a weight, what others use comes first. */
function inHookOrder(hooks) {
    const weightOf = ({ directives }) => directives.hook?.weight ?? 0;
    return hooks.toSorted((a, b) => weightOf(a) - weightOf(b) || (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .tierOf */ .kx)(a.id) - (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .tierOf */ .kx)(b.id) || a.declaredName.localeCompare(b.declaredName));
}
function isDeletedAfter({ directives: { hook } }, end) {
    return hook?.deletePolicies.includes(`hook-${end}`) ?? false;
}
/** Rollback and uninstall run hooks from the record, where nothing may be left to resolve. */
function toStoredHooks(resources, release, problems) {
    return resources.flatMap(({ object, origin, id, declaredName, directives: { hook } }) => {
        if (!hook)
            return [];
        if ((0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_0__/* .deferredIn */ .tI)(object).some(({ deferred }) => deferred.type !== 'missing-secret')) {
            const isRunLater = hook.events.some((event) => /rollback|delete/.test(event));
            if (isRunLater)
                problems.push((0,_model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .problemAt */ .l4)(origin, 'A rollback or delete hook cannot hold ${ref:…} or ${random:…}.'));
            return [];
        }
        const metadata = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_5__/* .omit */ .cJ)(object.metadata, (field) => field === 'name' && declaredName !== id.name);
        const manifest = (0,_manifest_yaml_js__WEBPACK_IMPORTED_MODULE_1__/* .writeYaml */ .Vd)((0,_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .withTags */ .SG)({ ...object, metadata }, release));
        return { ...hook, name: declaredName, kind: id.kind, path: origin.file, manifest };
    });
}


/***/ }),

/***/ 9887:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   bK: () => (/* binding */ needsRevision),
/* harmony export */   cy: () => (/* binding */ entryFor),
/* harmony export */   oG: () => (/* binding */ inventoryFor),
/* harmony export */   qX: () => (/* binding */ isRestorable),
/* harmony export */   wq: () => (/* binding */ checkOverlap)
/* harmony export */ });
/* harmony import */ var _health_job_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4173);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8734);
/* harmony import */ var _diff_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8256);
/* harmony import */ var _graph_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(9619);
/* harmony import */ var _history_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3547);
/* harmony import */ var _plan_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(8720);









/** Whether Helm may write and delete it, and a rollback restore it. */
function isRestorable(entry) {
    return (entry.mode === 'owned' &&
        !entry.isHook &&
        !entry.generateName &&
        !(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.job, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.definition, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.namespace));
}
function entryFor({ id, declaredName, directives }) {
    const generateName = declaredName === id.name ? undefined : declaredName;
    return { ...id, mode: directives.mode, declared: true, generateName, isHook: directives.hook && true };
}
/** Lists every object before the first is written, so that a killed run loses track of nothing. */
function inventoryFor(plan, revision) {
    const { leftAlone, restores } = plan.target;
    const restored = restores?.data && new Set(restores.data.inventory.filter(({ declared }) => declared).map(_model_identity_js__WEBPACK_IMPORTED_MODULE_6__/* .keyOf */ .TN));
    const inventory = new Map();
    for (const [key, entry] of plan.inventory)
        inventory.set(key, { ...entry, declared: leftAlone.has(key) && (restored?.has(key) ?? true) });
    for (const { entry, action } of plan.removals) {
        if (action === 'forget')
            inventory.delete((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_6__/* .keyOf */ .TN)(entry));
        else if (!inventory.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_6__/* .keyOf */ .TN)(entry)))
            inventory.set((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_6__/* .keyOf */ .TN)(entry), entry);
    }
    for (const { resource, action, change, hash, live } of plan.steps) {
        const known = inventory.get(resource.key);
        const after = (0,_graph_js__WEBPACK_IMPORTED_MODULE_4__/* .directDependencies */ .pk)(plan.graph, resource.key);
        const isSettled = action === 'none';
        inventory.set(resource.key, {
            ...known,
            ...entryFor(resource),
            claimUid: undefined,
            after: after.length > 0 ? after : undefined,
            createdIn: change === 'created' ? revision : known?.createdIn,
            hash: isSettled ? hash : undefined,
            fingerprint: isSettled && live ? (0,_diff_js__WEBPACK_IMPORTED_MODULE_3__/* .fingerprintOf */ .ax)(live) : undefined
        });
    }
    return inventory;
}
/** False for a run that would only repeat the `deployed` revision. */
function needsRevision(plan, waits) {
    const latest = plan.history.at(-1);
    const isClean = plan.history.every((revision) => (revision.status === 'deployed') === (revision === latest) && !revision.status.startsWith('pending'));
    if (!latest?.data || !isClean || plan.target.occasion === 'delete')
        return true;
    if (plan.steps.some(({ action, isProvisional }) => action !== 'none' || isProvisional))
        return true;
    // The result of a Job that is still running has to be stored.
    if (waits &&
        plan.steps.some(({ jobHash, live }) => jobHash && live && !(0,_health_job_js__WEBPACK_IMPORTED_MODULE_0__/* .jobEnd */ .$)(live) && !(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_7__/* .valueAt */ .fK)(live, 'spec', 'suspend')))
        return true;
    if (plan.removes && plan.removals.some((removal) => (0,_plan_js__WEBPACK_IMPORTED_MODULE_8__/* .isRemoved */ .R)(removal) || removal.action === 'keep'))
        return true;
    const shape = (entries) => [...entries]
        .filter(({ declared }) => declared)
        .map((entry) => `${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_6__/* .keyOf */ .TN)(entry)} ${entry.mode}`)
        .sort()
        .join();
    const hooks = (revision) => revision.hooks.map(({ manifest }) => manifest).join();
    return (shape(inventoryFor(plan, latest.number).values()) !== shape(latest.data.inventory) ||
        hooks(plan.target) !== hooks(latest));
}
/** A wrong path or release name would otherwise prune the whole release. */
function checkOverlap(resources, history, inventory) {
    const good = (0,_history_js__WEBPACK_IMPORTED_MODULE_5__/* .lastGood */ .mC)(history);
    const identity = (entry) => (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_6__/* .keyOf */ .TN)({ ...entry, name: entry.generateName ?? entry.name });
    const current = [...inventory.values(), ...(good?.data?.inventory ?? [])].filter(({ declared }) => declared);
    const known = new Set(current.map(identity));
    if (!good || known.size === 0 || resources.some((resource) => known.has(identity(entryFor(resource)))))
        return;
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_(`These manifests share no object with revision ${good.number}, so everything in it would be deleted. Check the release name and the paths, or set allow-data-loss: true.`);
}


/***/ }),

/***/ 779:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   BQ: () => (/* binding */ jobHashOf),
/* harmony export */   Id: () => (/* binding */ isTask),
/* harmony export */   Pv: () => (/* binding */ mustRun),
/* harmony export */   eN: () => (/* binding */ rememberedJob),
/* harmony export */   yJ: () => (/* binding */ ttlOf)
/* harmony export */ });
/* harmony import */ var _health_job_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4173);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(885);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(7278);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3552);






/** Whether it is run, and so replaced rather than updated. */
function isTask({ id, directives }) {
    return directives.runsAlways ? directives.mode === 'owned' : (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isKind */ .VF)(id, _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .Kind */ .b8.job) && directives.mode === 'owned';
}
/** Labels are left out: the `labels` input often holds the commit, and must not repeat a migration. */
function jobHashOf(job) {
    return (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .hashOf */ .qQ)([
        job.spec,
        (0,_model_object_js__WEBPACK_IMPORTED_MODULE_4__/* .omit */ .cJ)(job.metadata.annotations, (name) => name.startsWith(_model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .prefix */ .Pl) || name.startsWith('meta.helm.sh/'))
    ]);
}
function ttlOf(job) {
    return (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(job, 'spec', 'ttlSecondsAfterFinished');
}
/** The live Job is the best witness. The history speaks for one that its TTL has removed. */
function mustRun(resource, body, live, last) {
    if (resource.directives.runsAlways)
        return true;
    const hash = jobHashOf(body);
    if (!live)
        return last?.hash !== hash || last.state === 'failed';
    const liveHash = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_4__/* .annotationOf */ .lW)(live, _model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Annotation */ .YH.jobHash);
    const isSame = liveHash === undefined ? (0,_model_object_js__WEBPACK_IMPORTED_MODULE_4__/* .isSubset */ .HS)(body.spec, live.spec) : liveHash === hash;
    const end = (0,_health_job_js__WEBPACK_IMPORTED_MODULE_0__/* .jobEnd */ .$)(live);
    return !isSame || end === 'failed' || (!end && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_4__/* .annotationOf */ .lW)(live, _model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Annotation */ .YH.stopped) !== undefined);
}
/** Stands in for a Job that is gone, so that references to it and the `jobs` output still work. */
function rememberedJob(body, last) {
    return { ...body, metadata: { ...body.metadata, uid: last?.uid }, status: last?.status };
}


/***/ }),

/***/ 7527:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   BV: () => (/* binding */ wasAutoscaled),
/* harmony export */   bQ: () => (/* binding */ holdsReplicasAlone),
/* harmony export */   eP: () => (/* binding */ absorbPredecessors),
/* harmony export */   qm: () => (/* binding */ asWritten),
/* harmony export */   xc: () => (/* binding */ hasPredecessors)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(885);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7278);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(3552);



const isOurs = ({ manager, operation, subresource }) => manager === _model_tags_js__WEBPACK_IMPORTED_MODULE_0__/* .fieldManager */ .wM && operation === 'Apply' && !subresource;
/** Managers that wrote the whole manifest before us. While they own a field, dropping it from ours does not remove it. */
function isPredecessor({ manager, operation, subresource }) {
    const names = operation === 'Apply'
        ? ['kubectl']
        : [_model_tags_js__WEBPACK_IMPORTED_MODULE_0__/* .fieldManager */ .wM, 'kubectl-client-side-apply', 'kubectl-create', 'before-first-apply'];
    return !subresource && names.includes(manager ?? '');
}
function hasPredecessors(live) {
    return live.metadata.managedFields?.some(isPredecessor) ?? false;
}
function union(a, b) {
    const merged = { ...((0,_model_object_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(a) && a) };
    for (const [key, value] of Object.entries((0,_model_object_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(b) ? b : {}))
        merged[key] = union(merged[key], value);
    return merged;
}
const fieldsOf = (entries) => entries.reduce((all, { fieldsV1 }) => union(all, fieldsV1), {});
/** The object's managedFields, with the predecessors' fields made ours. */
function absorbPredecessors(live) {
    const isAbsorbed = (entry) => isOurs(entry) || isPredecessor(entry);
    const entries = live.metadata.managedFields ?? [];
    const absorbed = entries.filter(isAbsorbed);
    const fieldsV1 = fieldsOf(absorbed);
    const ours = { ...(absorbed.find(isOurs) ?? absorbed[0]), manager: _model_tags_js__WEBPACK_IMPORTED_MODULE_0__/* .fieldManager */ .wM, operation: 'Apply', fieldsV1 };
    return [ours, ...entries.filter((entry) => !isAbsorbed(entry))];
}
function pick(value, owned) {
    const parts = Object.entries(owned).filter(([key]) => key !== '.');
    if (parts.length === 0)
        return value;
    if (Array.isArray(value)) {
        return value.map((item) => {
            const fields = parts.find(([key]) => key.startsWith('k:') && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_1__/* .isSubset */ .HS)(JSON.parse(key.slice(2)), item))?.[1];
            return (0,_model_object_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(fields) ? pick(item, fields) : item;
        });
    }
    if (!(0,_model_object_js__WEBPACK_IMPORTED_MODULE_1__/* .isFields */ .Ce)(value))
        return value;
    return Object.fromEntries(parts.flatMap(([key, fields]) => key.slice(2) in value ? [[key.slice(2), pick(value[key.slice(2)], fields)]] : []));
}
/** The object without the server's defaults: only what somebody wrote. */
function asWritten(live) {
    const owned = fieldsOf((live.metadata.managedFields ?? []).filter(({ subresource }) => !subresource));
    const { apiVersion, kind, metadata } = live;
    const picked = pick(live, owned);
    return {
        ...picked,
        apiVersion,
        kind,
        metadata: { ...picked.metadata, name: metadata.name, namespace: metadata.namespace }
    };
}
const ownsReplicas = (entry) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_2__/* .valueAt */ .fK)(entry.fieldsV1, 'f:spec', 'f:replicas') !== undefined;
/** If so, an apply without `replicas` would reset it to 1. */
function holdsReplicasAlone(live) {
    const owners = live.metadata.managedFields?.filter(ownsReplicas) ?? [];
    return owners.length > 0 && owners.every((entry) => isOurs(entry) || isPredecessor(entry));
}
/** The trace that an autoscaler leaves, for accounts that may not list autoscalers. */
function wasAutoscaled(live) {
    return (live?.metadata.managedFields?.some((entry) => entry.manager === 'kube-controller-manager' && entry.subresource === 'scale') ?? false);
}


/***/ }),

/***/ 2471:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   f: () => (/* binding */ Names)
/* harmony export */ });
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8507);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8734);


/** Finds the resources of a release by the names that users write. */
class Names {
    #resources;
    #byName;
    constructor(resources) {
        this.#resources = resources;
        this.#byName = Map.groupBy(resources, ({ declaredName }) => declaredName);
    }
    /** Among namesakes, the one in `namespace` is meant. */
    find(name, namespace) {
        const candidates = this.#byName.get(name.name) ?? this.#byName.get(`${name.name}-`) ?? [];
        const matches = candidates.filter(({ id }) => (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_1__/* .matchesName */ .Hj)(name, { ...id, name: name.name }));
        const near = matches.length > 1 ? matches.filter(({ id }) => id.namespace === namespace) : matches;
        if (near.length === 1 && near[0])
            return near[0];
        if (matches.length > 1) {
            const full = matches.map(({ id }) => [`${id.kind}.${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_1__/* .groupOf */ .F8)(id) || 'core'}`, id.namespace, name.name].filter(Boolean).join('/'));
            throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`${name.text} is ambiguous. Write ${full.join(' or ')}.`);
        }
        const guess = (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .nearest */ .pA)(name.text, this.#resources.map(({ id, declaredName }) => `${id.kind}/${declaredName}`));
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`${name.text} is not in this release. Did you mean ${guess}? Declare someone else's object with kube-release/mode: external.`);
    }
}


/***/ }),

/***/ 9742:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Xp: () => (/* binding */ isHelmsHook),
/* harmony export */   _E: () => (/* binding */ checkOwnership),
/* harmony export */   oR: () => (/* binding */ isPatched)
/* harmony export */ });
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(3552);



/** Helm does not tag the hooks that it creates. */
function isHelmsHook(live) {
    return (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_1__/* .ownerOf */ .bf)(live) === undefined && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_2__/* .annotationOf */ .lW)(live, _model_tags_js__WEBPACK_IMPORTED_MODULE_1__/* .Annotation */ .YH.hook) !== undefined;
}
/** Whether a resource only lends fields to an object that is someone else's. */
function isPatched({ directives: { mode } }, live, release) {
    return mode === 'patch' || (mode === 'create-or-patch' && live !== undefined && !(0,_model_tags_js__WEBPACK_IMPORTED_MODULE_1__/* .isOwnedBy */ .D0)(live, release));
}
/** Refuses to write an object that is not ours to write. */
function checkOwnership(resource, live, isInHistory, claimant) {
    const { mode, hook } = resource.directives;
    if (mode === 'external' || mode === 'create-only' || (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_1__/* .isOwnedBy */ .D0)(live, claimant.release))
        return;
    const owner = (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_1__/* .ownerOf */ .bf)(live);
    const belongs = `It belongs to release ${owner?.name} in namespace ${owner?.namespace}.`;
    if (mode !== 'owned') {
        if (owner && claimant.isPreview)
            throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`${belongs} A preview never changes another release.`);
        return;
    }
    if (owner)
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`${belongs} Rename it, or remove it from that release first.`);
    if (hook && isInHistory && isHelmsHook(live))
        return;
    const controller = live.metadata.ownerReferences?.find((reference) => reference.controller);
    if (controller)
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_(`It is controlled by ${controller.kind}/${controller.name}. Rename it, or use kube-release/mode: patch.`);
    if (!claimant.mayAdopt) {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .Refusal */ .P_('It exists, and no release owns it. Set adopt: true to take it over, or give it a kube-release/mode.');
    }
}


/***/ }),

/***/ 8720:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   R: () => (/* binding */ isRemoved)
/* harmony export */ });
const isRemoved = ({ action }) => action === 'delete' || action === 'unpatch';


/***/ }),

/***/ 5001:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   G: () => (/* binding */ stepResult),
/* harmony export */   s: () => (/* binding */ removalResult)
/* harmony export */ });
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(885);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _diff_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8256);
/* harmony import */ var _jobs_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(779);
/* harmony import */ var _managers_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(7527);






function restarts({ resource, live, result, action }) {
    if (!(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isRolledOut */ .Zy)(resource.id) || !live || !result || action === 'none' || action === 'create')
        return false;
    return !(0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .isSameJson */ .TL)((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(live, 'spec', 'template'), (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(result, 'spec', 'template'));
}
function stepResult(step, state) {
    const { resource, change, live, result, body } = step;
    const isPlanned = state === 'planned' || state === 'unchecked';
    if (state === 'skipped')
        return { ...resource.id, change: 'unchanged', state, details: [] };
    const details = [
        step.isAdopted && 'adopted',
        step.action === 'patch' && 'patched',
        step.restartedBy.length > 0 &&
            `${isPlanned ? 'restarts' : 'restarted'} because ${step.restartedBy.join(' and ')} changed`,
        ...step.overwrites.map((edit) => `${isPlanned ? 'overwrites' : 'overwrote'} ${edit}`),
        isPlanned && step.unchecked && `unchecked: ${step.unchecked}`
    ];
    // Without the server's dry run, the new side has no defaults to cancel those of the old.
    const old = live && (!result || result === body) ? (0,_managers_js__WEBPACK_IMPORTED_MODULE_4__/* .asWritten */ .qm)(live) : live;
    // The diff of everything new would bury a deploy's report; a plan is read for it.
    const showsDiff = change !== 'unchanged' && step.action !== 'await' && (isPlanned || change === 'updated');
    return {
        ...resource.id,
        change,
        state,
        runs: (0,_jobs_js__WEBPACK_IMPORTED_MODULE_3__/* .isTask */ .Id)(resource) && (change === 'created' || change === 'replaced'),
        restarts: restarts(step) || step.restartedBy.length > 0,
        details: details.filter((detail) => typeof detail === 'string'),
        diff: (showsDiff && (0,_diff_js__WEBPACK_IMPORTED_MODULE_2__/* .diffOf */ .n_)(step.action === 'create' ? undefined : old, result ?? body, body)) || undefined
    };
}
/** Nothing for an object that was gone already. `state` applies where the removal does something. */
function removalResult({ entry, action, reason }, state, detail) {
    const { apiVersion, kind, namespace, name } = entry;
    const id = { apiVersion, kind, namespace, name };
    if (action === 'forget')
        return [];
    if (action === 'keep' || action === 'protect' || state === 'left') {
        return [{ ...id, change: 'kept', state: 'left', details: [reason ?? detail ?? ''] }];
    }
    const details = [action === 'unpatch' && 'patch removed', detail].filter((text) => typeof text === 'string');
    return [{ ...id, change: action === 'unpatch' ? 'updated' : 'deleted', state, details }];
}


/***/ }),

/***/ 6352:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   o: () => (/* binding */ Examiner)
/* harmony export */ });
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8069);
/* harmony import */ var _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(2582);
/* harmony import */ var _manifest_normalize_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4278);
/* harmony import */ var _manifest_stored_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8122);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_19__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_21__ = __webpack_require__(8507);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(7979);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_20__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(3552);
/* harmony import */ var _plan_body_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(3919);
/* harmony import */ var _plan_deletion_rule_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(5964);
/* harmony import */ var _plan_diff_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(8256);
/* harmony import */ var _plan_history_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(3547);
/* harmony import */ var _plan_inventory_js__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(9887);
/* harmony import */ var _plan_jobs_js__WEBPACK_IMPORTED_MODULE_13__ = __webpack_require__(779);
/* harmony import */ var _plan_managers_js__WEBPACK_IMPORTED_MODULE_14__ = __webpack_require__(7527);
/* harmony import */ var _plan_ownership_js__WEBPACK_IMPORTED_MODULE_15__ = __webpack_require__(9742);
/* harmony import */ var _rejection_js__WEBPACK_IMPORTED_MODULE_16__ = __webpack_require__(2376);
/* harmony import */ var _removals_js__WEBPACK_IMPORTED_MODULE_17__ = __webpack_require__(426);
/* harmony import */ var _trial_js__WEBPACK_IMPORTED_MODULE_18__ = __webpack_require__(3239);






















/** Decides what one resource needs, and has the server check it. */
class Examiner {
    #context;
    #helmObjects;
    constructor(context) {
        this.#context = context;
    }
    bodyFor(resource, live, facts, isAutoscaled) {
        const { session, inventory, hashKey } = this.#context;
        const built = (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_8__/* .buildBody */ .zm)(resource, facts, {
            release: session.release,
            hashKey,
            live,
            entry: inventory.get(resource.key),
            isAutoscaled
        });
        session.cluster.manner.onObject(built.body);
        return built;
    }
    async examine(resource, found, facts, outlook) {
        const { settings, release, preview } = this.#context.session;
        const { mode } = resource.directives;
        // One that is being deleted counts as gone; the writer waits until it is.
        const live = found?.metadata.deletionTimestamp && mode !== 'external' ? undefined : found;
        if (live) {
            const claimant = { release, mayAdopt: settings.adopt, isPreview: preview !== undefined };
            (0,_plan_ownership_js__WEBPACK_IMPORTED_MODULE_15__/* .checkOwnership */ ._E)(resource, live, this.#context.inventory.has(resource.key), claimant);
        }
        const isAutoscaled = await this.#isAutoscaled(resource, live);
        const { isResolved, ...built } = this.bodyFor(resource, live, facts, isAutoscaled);
        const isAdopted = live !== undefined && mode === 'owned' && !(0,_model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .isOwnedBy */ .D0)(live, release);
        const step = {
            ...built,
            resource,
            live: found,
            result: live,
            action: 'none',
            change: 'unchanged',
            isProvisional: false,
            isAutoscaled,
            isAdopted,
            overwrites: []
        };
        // Neither is ever written again, so a new random password does not count as a change.
        if (live && (mode === 'external' || mode === 'create-only'))
            return { ...step, hash: '' };
        if (!live && (mode === 'external' || mode === 'patch')) {
            return {
                ...step,
                action: 'await',
                change: mode === 'patch' ? 'updated' : 'unchanged',
                isProvisional: true,
                unchecked: 'it does not exist yet'
            };
        }
        const planned = this.#plan(step, live, isResolved);
        if (planned.action === 'none' || planned.action === 'tag')
            return { ...planned, isProvisional: facts.isConfigOpen };
        if (!isResolved)
            return this.#unresolved(planned);
        if (!resource.isServed && outlook.isDefinitionChanging)
            return { ...planned, isProvisional: !!live, unchecked: 'its CRD is still to come' };
        try {
            return { ...(await this.#try(planned, live)), isProvisional: facts.isConfigOpen };
        }
        catch (error) {
            const unchecked = await (0,_trial_js__WEBPACK_IMPORTED_MODULE_18__/* .excuseFor */ .Rp)(error, outlook);
            if (!unchecked)
                throw error;
            return { ...planned, unchecked, isProvisional: facts.isConfigOpen || live !== undefined };
        }
    }
    /** What the history and the live object say, before the server is asked. */
    #plan(step, live, isResolved) {
        const { resource, body, hash } = step;
        const { release } = this.#context.session;
        const entry = this.#context.inventory.get(resource.key);
        if ((0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_13__/* .isTask */ .Id)(resource) && isResolved && !(0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_13__/* .mustRun */ .Pv)(resource, body, live, entry?.job)) {
            return step.isAdopted
                ? { ...step, action: 'tag', change: 'updated' }
                : { ...step, result: live ?? (0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_13__/* .rememberedJob */ .eN)(body, entry?.job) };
        }
        if (!live)
            return { ...step, action: 'create', change: 'created', result: body };
        if ((0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_13__/* .isTask */ .Id)(resource))
            return { ...step, action: 'replace', change: 'replaced', result: body };
        if (entry?.hash === hash && entry.fingerprint === (0,_plan_diff_js__WEBPACK_IMPORTED_MODULE_10__/* .fingerprintOf */ .ax)(live))
            return step;
        return {
            ...step,
            action: (0,_plan_ownership_js__WEBPACK_IMPORTED_MODULE_15__/* .isPatched */ .oR)(resource, live, release) ? 'patch' : 'apply',
            change: 'updated',
            result: undefined
        };
    }
    #unresolved(step) {
        const secrets = (0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_1__/* .deferredIn */ .tI)(step.resource.object).flatMap(({ deferred }) => deferred.type === 'missing-secret' ? deferred.name : []);
        const unchecked = secrets.length > 0
            ? `the secret ${secrets.join(', ')} is unknown in this run`
            : 'it holds a value that is known later';
        // A key that only partly waits for a value would otherwise show as a settled one.
        const shown = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_19__/* .mapStrings */ .to)(step.resource.object, (text) => ((0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_1__/* .deferredIn */ .tI)(text).length > 0 ? _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_1__/* .knownLater */ .og : text));
        const body = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .isKind */ .VF)(step.body, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.secret) ? { ...step.body, data: (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_2__/* .foldStringData */ .DM)(shown).data } : step.body;
        return {
            ...step,
            body,
            result: step.live && step.change === 'updated' ? (0,_model_object_js__WEBPACK_IMPORTED_MODULE_20__/* .overlay */ .Lw)(step.live, body) : body,
            isProvisional: true,
            unchecked
        };
    }
    async #try(step, live) {
        const { session, inventory } = this.#context;
        const { resource, body, action } = step;
        if (!live || action === 'replace') {
            if (live)
                await this.#checkReplaceable(resource, live, 'It must be replaced to run again');
            await (0,_trial_js__WEBPACK_IMPORTED_MODULE_18__/* .tryCreate */ .oG)(session.cluster, resource, body, step.live !== undefined);
            return step;
        }
        try {
            const manager = action === 'patch' ? (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .patchManager */ .SA)(session.release) : undefined;
            const trial = await (0,_trial_js__WEBPACK_IMPORTED_MODULE_18__/* .tryUpdate */ .Tu)(session.cluster, resource, live, body, { manager, isAutoscaled: step.isAutoscaled });
            const absorbs = action === 'apply' && (0,_plan_managers_js__WEBPACK_IMPORTED_MODULE_14__/* .hasPredecessors */ .xc)(live);
            const result = absorbs
                ? (0,_plan_diff_js__WEBPACK_IMPORTED_MODULE_10__/* .withoutDropped */ .j_)(trial.result, this.#previousManifest(live), step.isAutoscaled ? (0,_model_object_js__WEBPACK_IMPORTED_MODULE_20__/* .overlay */ .Lw)(body, { spec: { replicas: 0 } }) : body)
                : trial.result;
            const overwrites = action === 'apply' && !step.isAdopted ? trial.overwrites : [];
            if (!(0,_plan_diff_js__WEBPACK_IMPORTED_MODULE_10__/* .isSameObject */ .Gy)(result, live))
                return { ...step, result, overwrites };
            const isRecorded = inventory.get(resource.key)?.hash === step.hash;
            return { ...step, result: live, change: 'unchanged', action: isRecorded ? 'none' : action };
        }
        catch (error) {
            const fields = action === 'apply' ? (0,_rejection_js__WEBPACK_IMPORTED_MODULE_16__/* .immutableFields */ .K)(error, live, body) : [];
            if (fields.length === 0)
                throw error;
            return this.#replace(step, live, `${fields.join(', ')} cannot be changed in place`);
        }
    }
    async #replace(step, live, why) {
        const { resource, body } = step;
        const { session, target } = this.#context;
        // A rollback crosses the change that the live object's annotation allowed.
        const wasAllowed = target.restores && (0,_model_object_js__WEBPACK_IMPORTED_MODULE_20__/* .annotationOf */ .lW)(live, `${_model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .prefix */ .Pl}replace`) === 'true';
        if (!resource.directives.replace && !resource.directives.hook && !wasAllowed) {
            throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .Refusal */ .P_(`${why}. Undo the change, or set the annotation ${_model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .prefix */ .Pl}replace: "true" to delete and recreate it.`);
        }
        await this.#checkReplaceable(resource, live, why);
        await (0,_trial_js__WEBPACK_IMPORTED_MODULE_18__/* .tryCreate */ .oG)(session.cluster, resource, body, true);
        const recreated = step.isAutoscaled
            ? (0,_model_object_js__WEBPACK_IMPORTED_MODULE_20__/* .overlay */ .Lw)(body, { spec: { replicas: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_19__/* .valueAt */ .fK)(live, 'spec', 'replicas') } })
            : body;
        return { ...step, body: recreated, action: 'replace', change: 'replaced', result: recreated };
    }
    async #checkReplaceable(resource, live, why) {
        const { session, state } = this.#context;
        const policy = {
            release: session.release,
            isUninstall: false,
            allowDataLoss: session.settings.allowDataLoss
        };
        // Ownership has been checked, and an adopted object has no tags yet.
        const tagged = (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .withTags */ .SG)(live, session.release);
        const { action, reason } = (0,_plan_deletion_rule_js__WEBPACK_IMPORTED_MODULE_9__/* .decideDeletion */ .fo)((0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_12__/* .entryFor */ .cy)(resource), tagged, policy, await (0,_removals_js__WEBPACK_IMPORTED_MODULE_17__/* .claimsMadeBy */ .c1)(live, state));
        if (action !== 'delete')
            throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .Refusal */ .P_(`${why}, but it is not deleted because ${reason}.`);
    }
    /** What the tool before us applied. */
    #previousManifest(live) {
        const applied = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_20__/* .annotationOf */ .lW)(live, _model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .Annotation */ .YH.lastApplied);
        if (applied)
            return (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_2__/* .foldStringData */ .DM)((0,_model_json_js__WEBPACK_IMPORTED_MODULE_4__/* .fromJson */ .Rf)(applied));
        const revision = (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_11__/* .lastGood */ .mC)(this.#context.history);
        this.#helmObjects ??= new Map((revision ? (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_3__/* .storedManifests */ .Go)(revision) : []).map(({ object }) => [
            (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .keyOf */ .TN)({ ...(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .idOf */ .TH)(object), namespace: '' }),
            object
        ]));
        const stored = this.#helmObjects.get((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .keyOf */ .TN)({ ...(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .idOf */ .TH)(live), namespace: '' }));
        return stored && (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_2__/* .foldStringData */ .DM)(stored);
    }
    /** An autoscaler that this run prunes no longer counts. */
    async #isAutoscaled({ id, object, directives }, live) {
        const isScalable = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .isKind */ .VF)(id, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.deployment, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.statefulSet, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.replicaSet, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.replicationController) ||
            ((0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .isCustomResource */ .iN)(id) && ((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_19__/* .valueAt */ .fK)(object, 'spec', 'replicas') ?? (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_19__/* .valueAt */ .fK)(live, 'spec', 'replicas')) !== undefined);
        if (!isScalable || !id.namespace || directives.mode === 'external')
            return false;
        const { state, target, inventory, session } = this.#context;
        const targets = (scaler) => {
            const field = (name) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_19__/* .textAt */ .$6)(scaler, 'spec', 'scaleTargetRef', name);
            return scaler.metadata.namespace === id.namespace && field('name') === id.name && field('kind') === id.kind;
        };
        const declared = target.resources.filter((resource) => (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .groupKind */ .KH)(resource.id) === _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.autoscaler && resource.directives.mode === 'owned');
        if (declared.some((scaler) => targets(scaler.object)))
            return true;
        const others = live ? await state.all({ type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_0__/* .knownTypes */ .t.autoscaler, namespace: id.namespace }) : [];
        const isLeaving = (key) => declared.some((scaler) => scaler.key === key) ||
            (inventory.get(key)?.mode === 'owned' &&
                session.settings.prune &&
                session.settings.wait &&
                !target.resources.some((one) => one.key === key));
        return others?.some((scaler) => targets(scaler) && !isLeaving((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .keyOf */ .TN)((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_21__/* .idOf */ .TH)(scaler)))) ?? (0,_plan_managers_js__WEBPACK_IMPORTED_MODULE_14__/* .wasAutoscaled */ .BV)(live);
    }
}


/***/ }),

/***/ 4736:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   X: () => (/* binding */ readConfig),
/* harmony export */   p: () => (/* binding */ gatherFacts)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8069);
/* harmony import */ var _manifest_deferred_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(2582);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(8507);
/* harmony import */ var _model_pod_spec_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7660);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8734);
/* harmony import */ var _plan_body_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3919);
/* harmony import */ var _release_session_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(7297);








function readConfig(state, source) {
    return state.get(source.kind === 'Secret' ? _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__/* .knownTypes */ .t.secret : _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__/* .knownTypes */ .t.configMap, source);
}
async function gatherFacts(resource, knowledge) {
    const { session, state, names, graph } = knowledge;
    const targets = new Map();
    for (const { reference } of (0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .referencesIn */ .ii)(resource.object)) {
        targets.set(reference.target.text, await knowledge.readyObject(names.find(reference.target, resource.id.namespace).key));
    }
    const hashes = (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_5__/* .usesConfigHash */ .Pk)(resource);
    // A Job's Secrets are read too, so that they can be hidden in its log.
    const sources = new Map((0,_model_pod_spec_js__WEBPACK_IMPORTED_MODULE_3__/* .allConfigUsesOf */ .TI)(resource.object)
        .filter(({ source }) => !(0,_manifest_deferred_js__WEBPACK_IMPORTED_MODULE_2__/* .isDeferred */ .uF)(source.name) && (hashes || source.kind === 'Secret'))
        .map(({ source }) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_7__/* .keyOf */ .TN)(source), source]));
    const config = new Map();
    let isConfigOpen = false;
    const comesFirst = new Set(graph.get(resource.key)?.map(({ on }) => on));
    const read = async ([key, source]) => {
        try {
            const before = await readConfig(state, source);
            const after = hashes && comesFirst.has(key) ? await knowledge.writtenObject(key) : before;
            if (after === 'later')
                isConfigOpen = true;
            else
                config.set(key, { before, after });
        }
        catch (error) {
            if (!(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isDenied */ .GZ)(error))
                throw error;
            if (hashes)
                (0,_release_session_js__WEBPACK_IMPORTED_MODULE_6__/* .warn */ .R8)(session, `A change to ${source.kind}/${source.name} cannot restart what uses it: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_4__/* .messageOf */ .bD)(error)}`);
        }
    };
    await Promise.all([...sources].map(read));
    return { target: ({ text }) => targets.get(text), config, isConfigOpen };
}


/***/ }),

/***/ 2281:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Y: () => (/* binding */ LiveState)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _cluster_discovery_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7200);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8069);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8507);
/* harmony import */ var _model_remembered_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(5871);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3552);







/** From this many objects of a kind in a namespace, one list beats a read of each. */
const listFrom = 3;
/** In a larger collection, asking for each new name is cheaper than listing them all. */
const mostNames = 2000;
const collectionKey = ({ type, namespace }) => `${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .groupKind */ .KH)(type)}/${namespace}`;
/** The cluster as it was when first asked: each object is read once, in as few requests as will do. */
class LiveState {
    discovery;
    #session;
    #expected = new Map();
    #tagged = new Map();
    #names = new Map();
    #objects = new Map();
    #lists = new Map();
    constructor(session, discovery = new _cluster_discovery_js__WEBPACK_IMPORTED_MODULE_1__/* .Discovery */ .T(session.cluster)) {
        this.#session = session;
        this.discovery = discovery;
    }
    /** Says what is about to be read, so that it can come from lists. */
    expect(ids, as = 'tagged') {
        for (const id of ids)
            (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_5__/* .remembered */ .H)(this.#expected, `${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .groupKind */ .KH)(id)}/${id.namespace}`, () => ({ tagged: 0, new: 0 }))[as]++;
    }
    get(type, id) {
        const namespace = type.namespaced ? id.namespace : '';
        return (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_5__/* .remembered */ .H)(this.#objects, `${type.apiVersion} ${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .keyOf */ .TN)({ ...id, namespace })}`, () => this.#read({ type, namespace }, id));
    }
    /** A whole collection, or undefined where that is denied. */
    all(collection) {
        const list = () => this.#session.cluster.list(collection).then(({ items }) => items, (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ignoring */ .O_)(403, 404));
        return (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_5__/* .remembered */ .H)(this.#lists, collectionKey(collection), list);
    }
    /** `unknown` is what a Role inside the namespace may have to live with. */
    async namespace(name) {
        try {
            const found = await this.get(_cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__/* .knownTypes */ .t.namespace, { apiVersion: 'v1', kind: 'Namespace', namespace: '', name });
            if (!found)
                return 'missing';
            return (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_6__/* .textAt */ .$6)(found, 'status', 'phase') === 'Terminating' ? 'terminating' : 'present';
        }
        catch (error) {
            if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isDenied */ .GZ)(error))
                return 'unknown';
            throw error;
        }
    }
    async #read(collection, id) {
        const { cluster, release } = this.#session;
        const expected = this.#expected.get(`${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_4__/* .groupKind */ .KH)(id)}/${id.namespace}`) ?? { tagged: 0, new: 0 };
        const key = `${collection.type.apiVersion} ${collectionKey(collection)}`;
        const unlisted = (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ignoring */ .O_)(403, 404, 405);
        const listTagged = () => cluster.list(collection, { labelSelector: (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .releaseSelector */ .Tg)(release) }).then(({ items }) => new Map(items.map((item) => [item.metadata.name, item])), unlisted);
        const listNames = () => cluster.metadata(collection, {}, mostNames).then((all) => all && new Set(all.map(({ name }) => name)), unlisted);
        const [tagged, names] = await Promise.all([
            expected.tagged >= listFrom ? (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_5__/* .remembered */ .H)(this.#tagged, key, listTagged) : undefined,
            expected.new >= listFrom ? (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_5__/* .remembered */ .H)(this.#names, key, listNames) : undefined,
        ]);
        return tagged?.get(id.name) ?? (names?.has(id.name) === false ? undefined : cluster.get({ ...collection, name: id.name }));
    }
}


/***/ }),

/***/ 2337:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Cs: () => (/* binding */ makePlan),
/* harmony export */   aI: () => (/* binding */ nodePortHolder),
/* harmony export */   ux: () => (/* binding */ nodePortsOf)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4165);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8069);
/* harmony import */ var _health_assess_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8447);
/* harmony import */ var _model_definition_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(7416);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_16__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_17__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(522);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(8734);
/* harmony import */ var _model_remembered_js__WEBPACK_IMPORTED_MODULE_18__ = __webpack_require__(5871);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(3552);
/* harmony import */ var _model_usage_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(9710);
/* harmony import */ var _plan_graph_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(9619);
/* harmony import */ var _plan_history_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(3547);
/* harmony import */ var _plan_names_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(2471);
/* harmony import */ var _examiner_js__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(6352);
/* harmony import */ var _facts_js__WEBPACK_IMPORTED_MODULE_13__ = __webpack_require__(4736);
/* harmony import */ var _rejection_js__WEBPACK_IMPORTED_MODULE_14__ = __webpack_require__(2376);
/* harmony import */ var _removals_js__WEBPACK_IMPORTED_MODULE_15__ = __webpack_require__(426);



















const nodePortsOf = (service) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_16__/* .listAt */ .gT)(service, 'spec', 'ports').map((port) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_16__/* .valueAt */ .fK)(port, 'nodePort'));
/** A Service of the release that holds a node port which it no longer declares. */
async function nodePortHolder(port, { session, state, inventory, target }) {
    const entries = [...inventory.values()].filter((entry) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.service));
    const services = await Promise.all(entries.map((entry) => state.get(_cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__/* .knownTypes */ .t.service, entry)));
    const holder = services.find((service) => service && (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_7__/* .isOwnedBy */ .D0)(service, session.release) && nodePortsOf(service).includes(port));
    const declared = holder && target.resources.find(({ key }) => key === (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .keyOf */ .TN)((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .idOf */ .TH)(holder)));
    return nodePortsOf(declared?.object).includes(port) ? undefined : holder;
}
/** Examines every resource, each as soon as those that it takes values from are done. */
class Planning {
    problems = [];
    #context;
    #examiner;
    #knowledge;
    #byKey;
    #definitions;
    #steps = new Map();
    #createsNamespace;
    constructor(context, graph, createsNamespace) {
        const { session, state, target } = context;
        this.#context = context;
        this.#examiner = new _examiner_js__WEBPACK_IMPORTED_MODULE_12__/* .Examiner */ .o(context);
        this.#createsNamespace = createsNamespace;
        this.#byKey = new Map(target.resources.map((resource) => [resource.key, resource]));
        this.#definitions = new Map(target.resources.flatMap(({ key, object }) => (0,_model_definition_js__WEBPACK_IMPORTED_MODULE_4__/* .typesDefinedBy */ .u)(object).map((type) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .groupKind */ .KH)(type), key])));
        this.#knowledge = {
            session,
            state,
            graph,
            names: new _plan_names_js__WEBPACK_IMPORTED_MODULE_11__/* .Names */ .f(target.resources),
            readyObject: async (key) => {
                const step = await this.stepFor(key);
                const isSettled = step?.change === 'unchanged' && !step.isProvisional;
                return isSettled && step.result && (0,_health_assess_js__WEBPACK_IMPORTED_MODULE_3__/* .looksReady */ .I)(step.result, step.resource.directives) ? step.result : undefined;
            },
            writtenObject: async (key) => {
                const step = await this.stepFor(key);
                return !step || step.isProvisional ? 'later' : (step.result ?? step.body);
            }
        };
    }
    /** Undefined for a resource with a problem. */
    stepFor(key) {
        return (0,_model_remembered_js__WEBPACK_IMPORTED_MODULE_18__/* .remembered */ .H)(this.#steps, key, async () => {
            const resource = this.#byKey.get(key);
            return (resource &&
                this.#examine(resource).catch((error) => {
                    if (!(error instanceof _model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .Refusal */ .P_ || error instanceof _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ApiError */ .hD))
                        throw error;
                    this.problems.push(...(0,_rejection_js__WEBPACK_IMPORTED_MODULE_14__/* .problemsFor */ .a)(resource, error));
                    return undefined;
                }));
        });
    }
    async #examine(resource) {
        const { mode } = resource.directives;
        const isOutside = mode === 'external' || mode === 'patch';
        const earlier = isOutside
            ? await Promise.all((0,_plan_graph_js__WEBPACK_IMPORTED_MODULE_9__/* .directDependencies */ .pk)(this.#knowledge.graph, resource.key).map((key) => this.stepFor(key)))
            : [];
        // What it depends on may create or change it, so it is read only after that.
        const isReadLater = mode === 'external' && earlier.some((step) => step?.action !== 'none');
        const [live, facts, outlook] = await Promise.all([
            isReadLater ? undefined : this.#read(resource),
            (0,_facts_js__WEBPACK_IMPORTED_MODULE_13__/* .gatherFacts */ .p)(resource, this.#knowledge),
            this.#outlook(resource)
        ]);
        const step = await this.#examiner.examine(resource, live, facts, outlook);
        if (step.action === 'await' && earlier.length === 0 && !outlook.isNamespaceComing) {
            throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .Refusal */ .P_(`It does not exist, and kube-release/mode: ${mode} needs it to. Create it first, or name its creator in kube-release/depends-on.`);
        }
        return step;
    }
    async #read({ type, id, isServed }) {
        const { state } = this.#context;
        const served = isServed ? type : await state.discovery.anyVersion(type);
        return (served &&
            state.get(served, id).catch(async (error) => {
                if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .isDenied */ .GZ)(error) && (await this.#isNamespaceComing(id.namespace)))
                    return undefined;
                throw error;
            }));
    }
    async #isNamespaceComing(name) {
        if (name === this.#context.session.release.namespace && (await this.#createsNamespace))
            return true;
        return this.#isNew((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .keyOf */ .TN)((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .namespaceId */ .j1)(name)));
    }
    async #isNew(key) {
        const resource = this.#byKey.get(key);
        const live = resource && (await this.#read(resource).catch(() => undefined));
        return resource !== undefined && (!live || live.metadata.deletionTimestamp !== undefined);
    }
    async #outlook({ key, id, object }) {
        const definition = this.#definitions.get((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .groupKind */ .KH)(id));
        const comesFirst = this.#knowledge.graph.get(key)?.some(({ on }) => on === definition);
        const used = await Promise.all((0,_model_usage_js__WEBPACK_IMPORTED_MODULE_8__/* .objectsUsedBy */ .J)(object).map((one) => this.#isNew((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .keyOf */ .TN)(one))));
        return {
            isNamespaceComing: id.namespace !== '' && (await this.#isNamespaceComing(id.namespace)),
            isDefinitionChanging: definition !== undefined && (!comesFirst || (await this.stepFor(definition))?.change !== 'unchanged'),
            usesSomethingNew: used.includes(true),
            freesNodePort: async (port) => (await nodePortHolder(port, this.#context)) !== undefined
        };
    }
}
/** Whether the release's namespace has to be created first. */
async function checkNamespace({ session, state, target }) {
    const { release, settings, preview } = session;
    const condition = await state.namespace(release.namespace);
    if (condition === 'present' || condition === 'unknown')
        return false;
    const declared = target.resources.find(({ key }) => key === (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .keyOf */ .TN)((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .namespaceId */ .j1)(release.namespace)));
    const isDeclared = declared !== undefined && !['external', 'patch'].includes(declared.directives.mode);
    if (target.occasion === 'delete')
        return false;
    if (isDeclared || settings.createNamespace || (preview && settings.namespace === undefined))
        return true;
    const why = condition === 'missing' ? 'does not exist' : 'is being deleted';
    throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .Refusal */ .P_(`The namespace ${release.namespace} ${why}. Create it, or set create-namespace: true.`);
}
function inOrderOfFiles(problems) {
    return problems.toSorted((a, b) => (a.place?.file ?? '').localeCompare(b.place?.file ?? '') || (a.place?.line ?? 0) - (b.place?.line ?? 0));
}
/** Checks everything and writes nothing. Refuses with every problem at once. */
async function makePlan(session, state, target, history) {
    const { settings, release } = session;
    const inventory = (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_10__/* .knownInventory */ .mY)(history, release);
    const hashKey = history.findLast(({ data }) => data)?.data?.hashKey ?? (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.randomBytes)(16).toString('hex');
    const context = { session, state, target, history, inventory, hashKey };
    // An object that could not be read would show up here again, as an unknown name.
    const orderProblems = [];
    const graph = (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .collect */ .Fo)(orderProblems, () => (0,_plan_graph_js__WEBPACK_IMPORTED_MODULE_9__/* .buildGraph */ .ZG)(target, settings.wait, orderProblems));
    const problems = target.problems.length > 0 ? [...target.problems] : orderProblems;
    if (!graph || orderProblems.length > 0)
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .Refusal */ .P_(inOrderOfFiles(problems));
    const isUninstall = target.occasion === 'delete';
    const staying = [...inventory.values()].filter((entry) => target.leftAlone.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .keyOf */ .TN)(entry)));
    const declared = [...target.resources.map(({ id }) => id), ...staying];
    state.expect([...inventory.values()]);
    state.expect(declared.filter((id) => !inventory.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_17__/* .keyOf */ .TN)(id))), 'new');
    // Asked for now, so that it arrives with the workloads that it is about.
    for (const { id } of target.resources.filter((one) => inventory.has(one.key) && (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .isKind */ .VF)(one.id, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.deployment, _model_kinds_js__WEBPACK_IMPORTED_MODULE_5__/* .Kind */ .b8.statefulSet))) {
        state.all({ type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__/* .knownTypes */ .t.autoscaler, namespace: id.namespace }).catch(() => undefined);
    }
    const namespaceCheck = checkNamespace(context);
    // Where it is refused, its objects are still checked as far as they can be.
    const planning = new Planning(context, graph, namespaceCheck.catch(() => true));
    const [steps, removals, createsNamespace] = await Promise.all([
        Promise.all(target.resources.map(({ key }) => planning.stepFor(key))),
        (0,_removals_js__WEBPACK_IMPORTED_MODULE_15__/* .surveyRemovals */ .wA)([...inventory.values()], { session, state, isUninstall, declared }),
        namespaceCheck.catch((error) => (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .keepRefusal */ ._4)(problems, error))
    ]);
    if (isUninstall) {
        for (const { entry, reason, isUnreadable } of removals)
            if (isUnreadable)
                problems.push({ message: `${entry.kind}/${entry.name}: ${reason}` });
    }
    (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_6__/* .refuseIfAny */ .Yb)(inOrderOfFiles([...problems, ...planning.problems]));
    return {
        target,
        history,
        inventory,
        hashKey,
        graph,
        steps: steps.filter((step) => step !== undefined),
        removals,
        removes: isUninstall || (settings.prune && settings.wait),
        createsNamespace: createsNamespace === true
    };
}


/***/ }),

/***/ 2376:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   K: () => (/* binding */ immutableFields),
/* harmony export */   a: () => (/* binding */ problemsFor)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(885);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8734);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(1017);






const immutable = /immutable|cannot change roleRef|may not (be )?change|cannot be (changed|updated)|updates to \S+ (spec )?(for fields other than|are forbidden)|updates to statefulset spec/i;
/** The fields that a 422 says cannot change. The server names only `spec` for some kinds. */
function immutableFields(error, live, body) {
    if (!(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 422))
        return [];
    const fields = error.causes.filter(({ message }) => immutable.test(message)).map(({ field }) => field);
    const candidates = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(body, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.statefulSet)
        ? ['selector', 'serviceName', 'volumeClaimTemplates', 'podManagementPolicy', 'revisionHistoryLimit']
        : Object.keys(body.spec ?? {});
    const differing = candidates.filter((field) => !(0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .isSubset */ .HS)((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .valueAt */ .fK)(body, 'spec', field), (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .valueAt */ .fK)(live, 'spec', field)));
    return [
        ...new Set(fields.flatMap((field) => field === 'spec' && differing.length > 0 ? differing.map((name) => `spec.${name}`) : field))
    ];
}
function adviceFor(complaint) {
    if (/field not declared in schema|unknown field/.test(complaint))
        return 'is not a field of this kind. Check its spelling and indentation.';
    if (/^expected string/.test(complaint))
        return 'must be text. Put it in quotes.';
    if (/^expected numeric/.test(complaint))
        return 'must be a number. Remove its quotes, or write ${int:vars.NAME}.';
    if (/^expected boolean/.test(complaint))
        return 'must be true or false. Remove its quotes, or write ${bool:vars.NAME}.';
    if (/^expected (list|map)/.test(complaint))
        return `must be a ${complaint.startsWith('expected list') ? 'list' : 'mapping'}. Check its dashes and indentation.`;
    // The rest of such a message is a dump of the value.
    return (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_5__/* .asSentence */ .KG)(`has ${complaint.replace(/,? got .*/s, '')}`);
}
function fieldComplaints(error) {
    if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isBadBody */ .wX)(error)) {
        const lines = error.message
            .replace(/^.*?Kind=\w+\): (errors:)?/s, '')
            .trim()
            .split('\n');
        return lines.flatMap((line) => {
            const [, field, complaint] = /^\s*(\.\S*?): (.*)$/.exec(line) ?? [];
            return field && complaint ? [[field, adviceFor(complaint)]] : [];
        });
    }
    if (error.status === 400)
        return [...error.message.matchAll(/unknown field "([^"]+)"/g)].map(([whole, field = '']) => [
            field,
            adviceFor(whole)
        ]);
    if (error.status !== 422)
        return [];
    const withoutDump = (message) => message.replace(/Invalid value: (\{.*\}|[\w.[\]]+\{.*\}): /s, '');
    return error.causes
        .filter(({ field }) => field)
        .map(({ field, message }) => [field, `is refused: ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_5__/* .asSentence */ .KG)((0,_model_wording_js__WEBPACK_IMPORTED_MODULE_5__/* .shorten */ .ml)(withoutDump(message), 600))}`]);
}
/** The server's refusal of one object, at the lines that caused it. */
function problemsFor({ id, declaredName, origin }, error) {
    const subject = `${id.kind}/${declaredName}`;
    if (error instanceof _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_) {
        return error.problems.map(({ message, place }) => ({
            ...(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .problemAt */ .l4)(origin, `${subject}: ${message}`),
            ...(place && { place })
        }));
    }
    const complaints = error instanceof _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ApiError */ .hD ? fieldComplaints(error) : [];
    if (complaints.length === 0) {
        const advice = (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isDenied */ .GZ)(error) ? " Grant that in the account's Role." : '';
        return [(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .problemAt */ .l4)(origin, `${subject}: ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_5__/* .asSentence */ .KG)((0,_model_wording_js__WEBPACK_IMPORTED_MODULE_5__/* .shorten */ .ml)((0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .messageOf */ .bD)(error), 1500))}${advice}`)];
    }
    return complaints.map(([field, text]) => {
        const path = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .parsePath */ .Rr)(field.replace(/\[([^\]=]*[^\d\]=][^\]=]*)\]/g, '["$1"]'));
        return (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .problemAt */ .l4)(origin, `${subject}: ${path ? (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .formatPath */ .jV)(path) : field} ${text}`, path);
    });
}


/***/ }),

/***/ 426:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   c1: () => (/* binding */ claimsMadeBy),
/* harmony export */   kV: () => (/* binding */ otherReleasesIn),
/* harmony export */   wA: () => (/* binding */ surveyRemovals)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8069);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(522);
/* harmony import */ var _plan_deletion_rule_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(5964);






async function claimsMadeBy(set, state, takes = () => true) {
    if (!set || !(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isKind */ .VF)(set, _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .Kind */ .b8.statefulSet) || (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_4__/* .listAt */ .gT)(set, 'spec', 'volumeClaimTemplates').length === 0)
        return [];
    const claims = await state.all({ type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__/* .knownTypes */ .t.claim, namespace: set.metadata.namespace ?? '' });
    return (0,_plan_deletion_rule_js__WEBPACK_IMPORTED_MODULE_3__/* .claimsOf */ .ds)(set, claims?.filter((claim) => takes(claim, set)) ?? []);
}
/** The other releases whose history is in a namespace; undefined where that cannot be seen. */
async function otherReleasesIn({ cluster, release }, namespace) {
    const records = await cluster
        .metadata({ type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__/* .knownTypes */ .t.secret, namespace }, { labelSelector: 'owner=helm' })
        .catch((error) => {
        if (error instanceof _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ApiError */ .hD)
            return undefined;
        throw error;
    });
    const names = records?.map(({ labels }) => labels?.name ?? '');
    return names && [...new Set(names)].filter((name) => name !== release.name || namespace !== release.namespace);
}
/** A claim that a declared StatefulSet would mount again is not left over. */
function claimsInUse(declared, candidates) {
    const sets = declared.filter((id) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isKind */ .VF)(id, _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .Kind */ .b8.statefulSet));
    const isMountedBy = (claim, set) => claim.namespace === set.namespace && claim.name.replace(/-\d+$/, '').endsWith(`-${set.name}`);
    return candidates.filter((entry) => entry.claimUid && sets.some((set) => isMountedBy(entry, set))).map(_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN);
}
/** Reads each candidate and applies the deletion rule. One that cannot be read stays in the history. */
async function surveyRemovals(candidates, survey) {
    const { session, state } = survey;
    const policy = {
        release: session.release,
        isUninstall: survey.isUninstall,
        allowDataLoss: (survey.isUninstall && session.preview !== undefined) || session.settings.allowDataLoss
    };
    const spared = new Set([...survey.declared.map(_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN), ...claimsInUse(survey.declared, candidates)]);
    const decide = async (entry) => {
        try {
            // A kind that is no longer served has no objects left.
            const type = entry.mode === 'external' ? undefined : await state.discovery.anyVersion(entry);
            if (type && !type.namespaced && entry.namespace !== '') {
                const unscoped = { ...entry, namespace: '' };
                return [{ entry, action: 'forget' }, ...(spared.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN)(unscoped)) ? [] : await decide(unscoped))];
            }
            const live = type && (await state.get(type, entry));
            const claims = await claimsMadeBy(live, state, survey.takesClaim);
            const removal = { entry, type, live, ...(0,_plan_deletion_rule_js__WEBPACK_IMPORTED_MODULE_3__/* .decideDeletion */ .fo)(entry, live, policy, claims) };
            if (removal.action !== 'delete')
                return [removal];
            const others = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_2__/* .Kind */ .b8.namespace) ? await otherReleasesIn(session, entry.name) : [];
            if (others?.length !== 0)
                return [
                    {
                        ...removal,
                        action: 'protect',
                        reason: others ? `release ${others.join(', ')} is in it` : 'its other releases cannot be listed'
                    }
                ];
            const dependents = await Promise.all(claims.filter((claim) => !spared.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN)(claim))).map(decide));
            return [removal, ...dependents.flat()];
        }
        catch (error) {
            if (!(error instanceof _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ApiError */ .hD))
                throw error;
            return [{ entry, action: 'protect', isUnreadable: true, reason: `it cannot be read: ${error.message}` }];
        }
    };
    const found = await Promise.all(candidates.filter((entry) => !spared.has((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN)(entry))).map(decide));
    const distinct = new Map(found.flat().map((removal) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_5__/* .keyOf */ .TN)(removal.entry), removal]));
    return (0,_plan_deletion_rule_js__WEBPACK_IMPORTED_MODULE_3__/* .spareContainers */ .G2)([...distinct.values()], survey.declared, policy);
}


/***/ }),

/***/ 3239:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Rp: () => (/* binding */ excuseFor),
/* harmony export */   Tu: () => (/* binding */ tryUpdate),
/* harmony export */   ci: () => (/* binding */ addressOf),
/* harmony export */   oG: () => (/* binding */ tryCreate),
/* harmony export */   t$: () => (/* binding */ takenNodePort),
/* harmony export */   y1: () => (/* binding */ needsStrategyReset)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(885);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(522);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(3552);
/* harmony import */ var _plan_body_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3919);
/* harmony import */ var _plan_managers_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(7527);






const addressOf = ({ type, id }) => ({ type, namespace: id.namespace, name: id.name });
/** The server defaulted `rollingUpdate`, so no apply can remove it, and it is invalid beside Recreate. */
function needsStrategyReset(live, body) {
    const isRecreate = (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .isKind */ .VF)(body, _model_kinds_js__WEBPACK_IMPORTED_MODULE_1__/* .Kind */ .b8.deployment) && (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(body, 'spec', 'strategy', 'type') === 'Recreate';
    return isRecreate && (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(live, 'spec', 'strategy', 'rollingUpdate') !== undefined;
}
function takenNodePort(error) {
    const port = (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 422)
        ? /nodePort: Invalid value: (\d+): provided port is already allocated/.exec(error.message)?.[1]
        : undefined;
    return port ? Number(port) : undefined;
}
function manualEdits({ causes }) {
    return causes.flatMap(({ field, message }) => {
        const manager = /^conflict with "([^"]*)"/.exec(message)?.[1] ?? 'another manager';
        return manager === _model_tags_js__WEBPACK_IMPORTED_MODULE_2__/* .fieldManager */ .wM || manager.startsWith('kube-release')
            ? []
            : `${field.replace(/^\./, '')}, set by ${manager}`;
    });
}
/** Unforced first, because only a conflict tells whose field it was. */
async function tryUpdate(cluster, resource, live, body, options) {
    // What the writer does in a request of its own is stood in for here.
    const resetsStrategy = needsStrategyReset(live, body);
    let sent = resetsStrategy ? (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_3__/* .withSpec */ .Yk)(body, { strategy: undefined }) : body;
    if (options.isAutoscaled && (0,_plan_managers_js__WEBPACK_IMPORTED_MODULE_4__/* .holdsReplicasAlone */ .bQ)(live))
        sent = (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_3__/* .withSpec */ .Yk)(sent, { replicas: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(live, 'spec', 'replicas') });
    const apply = async (force) => {
        const result = await cluster.apply(addressOf(resource), sent, { manager: options.manager, force, dryRun: true });
        return resetsStrategy ? (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_3__/* .withSpec */ .Yk)(result, { strategy: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(body, 'spec', 'strategy') }) : result;
    };
    try {
        return { result: await apply(false), overwrites: [] };
    }
    catch (error) {
        if (!(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 409))
            throw error;
        return { result: await apply(true), overwrites: manualEdits(error) };
    }
}
/** Where the name is still taken, the conflict comes only after every other check has passed. */
async function tryCreate(cluster, resource, body, isNameTaken) {
    if (!isNameTaken && resource.directives.mode !== 'create-only') {
        await cluster.apply(addressOf(resource), body, { force: true, dryRun: true });
        return;
    }
    await cluster.create(addressOf(resource), body, true).catch((error) => {
        // The object that is to be replaced still counts against the quota.
        if (isNameTaken && (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 403) && /exceeded quota/.test(error.message))
            return undefined;
        return (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ignoring */ .O_)(409)(error);
    });
}
/** Why a dry run's failure says nothing about the real write; undefined where it does. */
async function excuseFor(error, outlook) {
    if (!(error instanceof _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ApiError */ .hD))
        return undefined;
    if (outlook.isNamespaceComing && (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 403, 404))
        return 'its namespace is still to come';
    if (outlook.isDefinitionChanging && !(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isDenied */ .GZ)(error))
        return 'its CRD changes first';
    if (outlook.usesSomethingNew &&
        (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 403, 404) &&
        !(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isDenied */ .GZ)(error) &&
        /not found|was found/.test(error.message)) {
        return 'something that it uses is still to come';
    }
    if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .isWebhookDown */ .OJ)(error))
        return 'a webhook does not answer yet';
    if (/does not support dry run/.test(error.message))
        return 'a webhook does not support dry runs';
    const port = takenNodePort(error);
    return port && (await outlook.freesNodePort(port)) ? `node port ${port} moves here from another Service` : undefined;
}


/***/ }),

/***/ 9144:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   _: () => (/* binding */ previewEnvironment),
/* harmony export */   g: () => (/* binding */ previewName)
/* harmony export */ });
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7979);

const longestRelease = 53;
/**
 * Valid for a release and for a namespace. Where the base has to be cut or loses its dots,
 * a hash of it keeps two bases apart.
 */
function previewName(base, pullRequest) {
    const suffix = `-pr-${pullRequest}`;
    if (!base.includes('.') && base.length + suffix.length <= longestRelease)
        return base + suffix;
    const hash = `-${(0,_model_json_js__WEBPACK_IMPORTED_MODULE_0__/* .hashOf */ .qQ)(base).slice(0, 8)}`;
    return (base
        .replaceAll('.', '-')
        .slice(0, longestRelease - suffix.length - hash.length)
        .replace(/-+$/, '') +
        hash +
        suffix);
}
function previewEnvironment(environment, pullRequest) {
    return `${environment}-pr-${pullRequest}`;
}


/***/ }),

/***/ 4722:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   HE: () => (/* binding */ lockState),
/* harmony export */   Pg: () => (/* binding */ previewLabel),
/* harmony export */   c_: () => (/* binding */ Lock),
/* harmony export */   io: () => (/* binding */ lockTiming),
/* harmony export */   w2: () => (/* binding */ released)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4165);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7979);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(7278);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3552);
/* harmony import */ var _system_signals_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(6018);
/* harmony import */ var _record_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(6776);
/* harmony import */ var _session_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(7297);
/* harmony import */ var _store_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(6556);









const lockTiming = { renewMs: 5000, silenceMs: 20_000, takeoverMs: 30_000 };
const released = 'released';
/** The annotation is `HOLDER/N` after N writes, and `HOLDER/released` at the end. */
function lockState(secret) {
    const [holder, writes] = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .annotationOf */ .lW)(secret, _record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.lock)?.split('/') ?? [];
    return holder ? { holder, isHeld: writes !== released } : undefined;
}
const previewLabel = (repository) => (0,_model_json_js__WEBPACK_IMPORTED_MODULE_2__/* .hashOf */ .qQ)(repository.toLowerCase());
const lockPointer = (0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .annotationPointer */ .ZC)(_record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.lock);
/** The right to write to a release: its newest record, created or claimed by this run and renewed until released. */
class Lock {
    number;
    holder;
    #session;
    #address;
    #lost = (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_4__/* .scopeOf */ .Od)();
    #renewing = (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_4__/* .scopeOf */ .Od)();
    #secret;
    #renewedAt;
    #writes = 0;
    #queue = Promise.resolve();
    /** Undefined if the history is no longer `base`: then the plan must be made again. */
    static async take(session, base, revision) {
        const { cluster, release, preview } = session;
        const holder = (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.randomUUID)();
        const secret = {
            apiVersion: 'v1',
            kind: 'Secret',
            type: 'helm.sh/release.v1',
            metadata: {
                name: (0,_record_js__WEBPACK_IMPORTED_MODULE_5__/* .recordName */ .xD)(release, revision.number),
                labels: {
                    owner: 'helm',
                    name: release.name,
                    version: String(revision.number),
                    status: revision.status,
                    ...(preview && { [_model_tags_js__WEBPACK_IMPORTED_MODULE_3__/* .Label */ .JU.previewOf]: previewLabel(preview.repository) })
                },
                annotations: { [_record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.lock]: `${holder}/0`, [_record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.heartbeat]: heartbeat(session) }
            },
            data: { release: (0,_record_js__WEBPACK_IMPORTED_MODULE_5__/* .encodeRevision */ .c4)(release, revision) }
        };
        cluster.signal.throwIfAborted();
        const asked = performance.now();
        // Not cut short by a cancel, which would leave a record that nobody knows to be theirs.
        const closing = (0,_session_js__WEBPACK_IMPORTED_MODULE_6__/* .forClosing */ .hL)(session).cluster.with({ isUrgent: false });
        // A conflict may be with our own first attempt, whose answer was lost.
        const created = (await closing.create((0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .recordsIn */ .Q0)(release), secret).catch(ignoringRaces)) ??
            (await closing.get((0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .recordAddress */ .ui)(release, revision.number)));
        if (!created || lockState(created)?.holder !== holder)
            return undefined;
        const lock = new Lock(session, created, revision.number, asked);
        if (await lock.#standsOn(base))
            return lock;
        await lock.discard();
        return undefined;
    }
    /** Claims a record again that this run held before it was cancelled. Undefined if another run has come since. */
    static async resume(session, record) {
        const lock = new Lock(session, record.secret, record.number, performance.now());
        try {
            await lock.#write([], '0');
            await lock.checkNotOvertaken(session);
            return lock;
        }
        catch (error) {
            await lock.release().catch(() => undefined);
            if (lock.lost.aborted)
                return undefined;
            throw error;
        }
    }
    constructor(session, secret, revision, renewedAt) {
        this.number = revision;
        this.holder = lockState(secret)?.holder ?? '';
        this.#session = session;
        this.#address = (0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .recordAddress */ .ui)(session.release, revision);
        this.#secret = secret;
        this.#renewedAt = renewedAt;
        void this.#keepRenewing();
    }
    get record() {
        return (0,_record_js__WEBPACK_IMPORTED_MODULE_5__/* .decodeRecord */ .eT)(this.#secret);
    }
    get isHeld() {
        return !this.lost.aborted && lockState(this.#secret)?.isHeld === true;
    }
    /** Aborted when another run has taken the release. */
    get lost() {
        return this.#lost.signal;
    }
    /** Holds a write back while the heartbeat is overdue: the next run may be about to take over. */
    async mayWrite(signal) {
        while (!this.lost.aborted && performance.now() - this.#renewedAt >= lockTiming.silenceMs)
            await (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_4__/* .pause */ .v7)(100, signal);
        this.lost.throwIfAborted();
    }
    save(revision) {
        return this.#write(this.#content(revision));
    }
    async release(revision) {
        try {
            await this.#write(revision ? this.#content(revision) : [], released);
        }
        finally {
            this.stop();
        }
    }
    /** Deletes the record. */
    async discard() {
        this.stop();
        await (0,_session_js__WEBPACK_IMPORTED_MODULE_6__/* .forClosing */ .hL)(this.#session).cluster.delete(this.#address, this.#secret.metadata.uid, 'Background');
    }
    stop() {
        this.#renewing.abort();
    }
    /** `helm rollback` heeds no lock. */
    async checkNotOvertaken({ cluster, release }) {
        const next = await cluster.get((0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .recordAddress */ .ui)(release, this.number + 1));
        if (next)
            throw this.#lose(`revision ${this.number + 1} was written meanwhile`);
    }
    #content(revision) {
        return (0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .contentPatch */ .MZ)((0,_record_js__WEBPACK_IMPORTED_MODULE_5__/* .encodeRevision */ .c4)(this.#session.release, revision), revision.status);
    }
    #lose(why) {
        this.stop();
        this.#lost.abort(new _system_signals_js__WEBPACK_IMPORTED_MODULE_4__/* .Interruption */ ._n('lock-lost', `This run lost the release's lock and stopped writing: ${why}.`));
        return this.lost.reason;
    }
    /** A record can be created after an uninstall has removed everything that the plan was based on. */
    async #standsOn(base) {
        const { release } = this.#session;
        const all = (await (0,_session_js__WEBPACK_IMPORTED_MODULE_6__/* .forClosing */ .hL)(this.#session).cluster.metadata((0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .recordsIn */ .Q0)(release), (0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .recordSelector */ .P7)(release))) ?? [];
        const others = all.filter(({ name }) => name !== this.#address.name);
        const latest = others.toSorted((a, b) => Number(a.labels?.version) - Number(b.labels?.version)).at(-1);
        const state = (metadata) => [
            metadata?.uid,
            metadata?.labels?.status,
            metadata?.annotations?.[_record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.lock],
            metadata?.annotations?.[_record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.confirmed]
        ].join();
        return state(latest) === state(base?.secret.metadata);
    }
    /** Each write names the one before it, so that a delayed request cannot undo a later one. */
    #write(patch, mark) {
        const write = async () => {
            const { cluster } = (0,_session_js__WEBPACK_IMPORTED_MODULE_6__/* .forClosing */ .hL)(this.#session);
            const value = `${this.holder}/${mark ?? ++this.#writes}`;
            do {
                const asked = performance.now();
                const body = [...this.#renewal(), { op: 'add', path: lockPointer, value }, ...patch];
                const written = await (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_4__/* .until */ .TG)(cluster.patch(this.#address, body), this.lost).catch((error) => this.#reread(error));
                if (written)
                    [this.#secret, this.#renewedAt] = [written, Math.max(asked, this.#renewedAt)];
            } while ((0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .annotationOf */ .lW)(this.#secret, _record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.lock) !== value);
        };
        const done = this.#queue.then(write);
        this.#queue = done.catch(() => undefined);
        return done;
    }
    #renewal() {
        return [
            { op: 'test', path: lockPointer, value: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_8__/* .annotationOf */ .lW)(this.#secret, _record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.lock) },
            { op: 'add', path: (0,_store_js__WEBPACK_IMPORTED_MODULE_7__/* .annotationPointer */ .ZC)(_record_js__WEBPACK_IMPORTED_MODULE_5__/* .RecordAnnotation */ .ZC.heartbeat), value: heartbeat(this.#session) }
        ];
    }
    /** After a failed test: either an earlier attempt did arrive, or the record is no longer ours. */
    async #reread(error) {
        // A 422 that names a field is about the content, not the test.
        if (!(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .hasStatus */ .Ro)(error, 404, 409, 422) || error.causes.some(({ field }) => field))
            throw error;
        const secret = await (0,_session_js__WEBPACK_IMPORTED_MODULE_6__/* .forClosing */ .hL)(this.#session).cluster.get(this.#address);
        if (!secret)
            throw this.#lose(`the record of revision ${this.number} was deleted`);
        if (lockState(secret)?.holder !== this.holder)
            throw this.#lose(`another run took over revision ${this.number}`);
        this.#secret = secret;
        return undefined;
    }
    async #keepRenewing() {
        const { signal } = this.#renewing;
        const session = {
            ...this.#session,
            cluster: this.#session.cluster.with({ signal, isUrgent: true, attempts: 1, mayWrite: undefined })
        };
        while (!signal.aborted) {
            try {
                await (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_4__/* .pause */ .v7)(Math.max(300, this.#renewedAt + lockTiming.renewMs - performance.now()), signal);
                const asked = performance.now();
                await session.cluster.patch(this.#address, this.#renewal());
                this.#renewedAt = Math.max(asked, this.#renewedAt);
                await this.checkNotOvertaken(session);
            }
            catch (error) {
                // Only a lost lock matters here; after any other fault the loop tries again.
                if (!signal.aborted)
                    await this.#queue.then(() => this.#reread(error)).catch(() => undefined);
            }
        }
    }
}
/** Another run has created this revision, or is deleting the namespace. */
function ignoringRaces(error) {
    if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .hasStatus */ .Ro)(error, 403) && error.causes.some(({ reason }) => reason === 'NamespaceTerminating'))
        return undefined;
    return (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(409)(error);
}
function heartbeat({ cluster }) {
    return new Date(cluster.connection.now()).toISOString();
}


/***/ }),

/***/ 6776:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Df: () => (/* binding */ encodeWithStatus),
/* harmony export */   ZC: () => (/* binding */ RecordAnnotation),
/* harmony export */   c4: () => (/* binding */ encodeRevision),
/* harmony export */   dh: () => (/* binding */ storedSize),
/* harmony export */   eT: () => (/* binding */ decodeRecord),
/* harmony export */   xD: () => (/* binding */ recordName)
/* harmony export */ });
/* unused harmony export formatVersion */
/* harmony import */ var node_zlib__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8522);
/* harmony import */ var node_zlib__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_zlib__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(885);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(7979);
/* harmony import */ var _model_limits_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(817);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(3552);







// Helm's record format, with our own data inside. docs/storage.md describes both.
const formatVersion = 1;
const dataAnnotation = `${_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .prefix */ .Pl}data`;
const RecordAnnotation = {
    lock: `${_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .prefix */ .Pl}lock`,
    heartbeat: `${_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .prefix */ .Pl}heartbeat`,
    confirmed: `${_model_tags_js__WEBPACK_IMPORTED_MODULE_4__/* .prefix */ .Pl}confirmed`
};
const recordName = (release, revision) => `sh.helm.release.v1.${release.name}.v${revision}`;
const pack = (content) => (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .toBase64 */ .nk)((0,node_zlib__WEBPACK_IMPORTED_MODULE_0__.gzipSync)((0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .toJson */ .aB)(content)).toString('base64'));
function unpack(secret) {
    try {
        const zipped = Buffer.from((0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .fromBase64 */ .Ey)((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(secret, 'data', 'release') ?? ''), 'base64');
        return (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .fromJson */ .Rf)((0,node_zlib__WEBPACK_IMPORTED_MODULE_0__.gunzipSync)(zipped, { maxOutputLength: 256 * _model_limits_js__WEBPACK_IMPORTED_MODULE_2__/* .MiB */ .l }).toString());
    }
    catch {
        const { name, namespace } = secret.metadata;
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`The release record ${name} cannot be read. Restore it, or remove it with: kubectl -n ${namespace} delete secret ${name}`);
    }
}
/** The value of the Secret's `release` key. */
function encodeRevision(release, revision) {
    const data = { format: formatVersion, revision: revision.number, ...revision.data };
    return pack({
        name: release.name,
        namespace: release.namespace,
        version: revision.number,
        apply_method: 'ssa',
        info: {
            status: revision.status,
            description: revision.description,
            first_deployed: revision.firstDeployed,
            last_deployed: revision.lastDeployed,
            notes: revision.notes
        },
        chart: { metadata: { apiVersion: 'v2', ...revision.chart, annotations: { [dataAnnotation]: (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .toJson */ .aB)(data) } } },
        manifest: revision.manifest,
        hooks: revision.hooks.map(({ deletePolicies, ...hook }) => ({ ...hook, delete_policies: deletePolicies }))
    });
}
/** The same for a stored record with a new status. All else stays, whichever tool wrote it. */
function encodeWithStatus({ secret }, status, description) {
    const content = unpack(secret);
    return pack({ ...content, info: { ...content.info, status, ...(description && { description }) } });
}
/** The server's limit on a Secret counts the bytes under its own base64. */
const storedSize = (encoded) => Buffer.byteLength(encoded, 'base64');
function readData(content, name) {
    const text = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(content, 'chart', 'metadata', 'annotations', dataAnnotation);
    if (text === undefined)
        return undefined;
    const { format, revision, ...data } = (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .fromJson */ .Rf)(text);
    if (format > formatVersion) {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`${name} was written by a newer kube-release (format ${format}; this one reads up to ${formatVersion}). Upgrade kube-release.`);
    }
    // `helm rollback` copies our data into a revision that it does not describe.
    return revision === content.version ? data : undefined;
}
function readHook(hook) {
    const text = (field) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(hook, field) ?? '';
    return {
        name: text('name'),
        kind: text('kind'),
        path: text('path'),
        manifest: text('manifest'),
        events: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .listAt */ .gT)(hook, 'events').map(String),
        weight: Number((0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .valueAt */ .fK)(hook, 'weight') ?? 0),
        deletePolicies: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .listAt */ .gT)(hook, 'delete_policies').map(String)
    };
}
function decodeRecord(secret) {
    const content = unpack(secret);
    const info = (field) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(content, 'info', field) ?? '';
    const chart = (field) => (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(content, 'chart', 'metadata', field);
    const confirmed = (0,_model_object_js__WEBPACK_IMPORTED_MODULE_6__/* .annotationOf */ .lW)(secret, RecordAnnotation.confirmed);
    return {
        number: Number(content.version),
        status: info('status'),
        description: info('description'),
        firstDeployed: info('first_deployed'),
        lastDeployed: info('last_deployed'),
        notes: info('notes'),
        manifest: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .textAt */ .$6)(content, 'manifest') ?? '',
        hooks: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_5__/* .listAt */ .gT)(content, 'hooks').map(readHook),
        chart: { name: chart('name') ?? '', version: chart('version') ?? '', appVersion: chart('appVersion') },
        values: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_6__/* .isFields */ .Ce)(content.config) ? content.config : undefined,
        data: readData(content, secret.metadata.name),
        uid: secret.metadata.uid ?? '',
        confirmation: confirmed ? (0,_model_json_js__WEBPACK_IMPORTED_MODULE_1__/* .fromJson */ .Rf)(confirmed) : undefined,
        secret
    };
}


/***/ }),

/***/ 7297:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   N4: () => (/* binding */ note),
/* harmony export */   R8: () => (/* binding */ warn),
/* harmony export */   hL: () => (/* binding */ forClosing),
/* harmony export */   l_: () => (/* binding */ withSignal),
/* harmony export */   wj: () => (/* binding */ withTimeout)
/* harmony export */ });
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(1017);
/* harmony import */ var _system_signals_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(6018);


function withSignal(session, signal) {
    return { ...session, cluster: session.cluster.with({ signal }) };
}
/** Starts the `timeout` input's clock. */
function withTimeout(session) {
    const { timeout } = session.settings;
    return withSignal(session, (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_0__/* .timeLimited */ .gI)(timeout, `Timed out after ${(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_1__/* .formatDuration */ .a3)(timeout)}.`, session.cancel));
}
/** For what must still happen after a timeout or a cancel. The runner kills a cancelled step after 10 s. */
function forClosing(session) {
    const signal = (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_0__/* .timeLimited */ .gI)(30_000, 'The cluster did not answer within 30s.', (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_0__/* .delayed */ .Nw)(session.cancel, 5000));
    return { ...session, cluster: session.cluster.with({ signal, isUrgent: true, mayWrite: undefined }) };
}
function note({ tell }, text) {
    tell({ type: 'note', text });
}
function warn({ tell }, message) {
    tell({ type: 'warning', problem: { message } });
}


/***/ }),

/***/ 6556:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ih: () => (/* binding */ deleteRecords),
/* harmony export */   Lu: () => (/* binding */ readHistory),
/* harmony export */   MZ: () => (/* binding */ contentPatch),
/* harmony export */   P7: () => (/* binding */ recordSelector),
/* harmony export */   Q0: () => (/* binding */ recordsIn),
/* harmony export */   ZC: () => (/* binding */ annotationPointer),
/* harmony export */   dV: () => (/* binding */ tidyHistory),
/* harmony export */   mH: () => (/* binding */ confirmRecord),
/* harmony export */   ui: () => (/* binding */ recordAddress)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8069);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7979);
/* harmony import */ var _plan_history_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(3547);
/* harmony import */ var _record_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(6776);





const recordsIn = ({ namespace }) => ({ type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__/* .knownTypes */ .t.secret, namespace });
const recordSelector = ({ name }) => ({ labelSelector: `owner=helm,name=${name}` });
const recordAddress = (release, revision) => ({
    ...recordsIn(release),
    name: (0,_record_js__WEBPACK_IMPORTED_MODULE_4__/* .recordName */ .xD)(release, revision)
});
const annotationPointer = (name) => `/metadata/annotations/${name.replaceAll('/', '~1')}`;
/** Helm keeps the status twice: in the record, and in a label that it searches by. */
function contentPatch(encoded, status) {
    return [
        { op: 'add', path: '/data/release', value: encoded },
        { op: 'add', path: '/metadata/labels/status', value: status }
    ];
}
async function readHistory({ cluster, release }) {
    const { items } = await cluster.list(recordsIn(release), recordSelector(release));
    return items.map(_record_js__WEBPACK_IMPORTED_MODULE_4__/* .decodeRecord */ .eT).sort((a, b) => a.number - b.number);
}
async function deleteRecords({ cluster, release }, records) {
    await Promise.all(records.map(({ number, uid }) => cluster.delete(recordAddress(release, number), uid, 'Background')));
}
/** Gives the earlier records their final status once `latest` has its own, and trims them to `history-max`. */
async function tidyHistory(session, earlier, latest) {
    const { cluster, release, settings } = session;
    const statusOf = ({ status }) => {
        if (status === 'deployed' && latest.status === 'deployed')
            return 'superseded';
        return status.startsWith('pending') ? 'failed' : status;
    };
    const surplus = (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_3__/* .revisionsToTrim */ .CK)([...earlier, latest], settings.historyMax);
    const trimmed = earlier.filter((record) => surplus.includes(record));
    const outdated = earlier.filter((record) => !trimmed.includes(record) && statusOf(record) !== record.status);
    await Promise.all([
        deleteRecords(session, trimmed),
        ...outdated.map((record) => {
            const patch = contentPatch((0,_record_js__WEBPACK_IMPORTED_MODULE_4__/* .encodeWithStatus */ .Df)(record, statusOf(record)), statusOf(record));
            const isSame = [{ op: 'test', path: '/metadata/uid', value: record.uid }];
            return cluster.patch(recordAddress(release, record.number), [...isSame, ...patch]).catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ignoring */ .O_)(404, 422));
        })
    ]);
}
/** Remembers that a later run wanted this very revision, so that an earlier run cannot replace it. */
async function confirmRecord({ cluster, release, run }, record) {
    const confirmation = (0,_model_json_js__WEBPACK_IMPORTED_MODULE_2__/* .toJson */ .aB)({ run, at: new Date(cluster.connection.now()).toISOString() });
    const metadata = { uid: record.uid, annotations: { [_record_js__WEBPACK_IMPORTED_MODULE_4__/* .RecordAnnotation */ .ZC.confirmed]: confirmation } };
    await cluster.patch(recordAddress(release, record.number), { metadata }).catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ignoring */ .O_)(404, 409, 422));
}


/***/ }),

/***/ 5468:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   u: () => (/* binding */ outputValues)
/* harmony export */ });
/* unused harmony export outputs */
/* harmony import */ var _overview_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4707);

/** The one list of outputs, for action.yml, docs/reference.md and `--json`. */
const outputs = {
    status: {
        description: "`deployed`, `unchanged`, `failed`, `rolled-back`, `planned`, `uninstalled` or `skipped`. From `status`: the revision's own, or `not-found`.",
        value: ({ status }) => status
    },
    release: {
        description: "The release's name; for a preview, with its `-pr-N`.",
        value: ({ release }) => release.name
    },
    namespace: { description: "The release's namespace.", value: ({ release }) => release.namespace },
    revision: {
        description: 'The revision that this run wrote, or else the one that it found.',
        value: ({ revision }) => revision
    },
    url: { description: "The release's address.", value: ({ url }) => url },
    notes: { description: 'The notes, with their references filled in.', value: ({ notes }) => notes },
    changed: { description: '`true` or `false`: whether any object changed, or in a dry run would.', value: _overview_js__WEBPACK_IMPORTED_MODULE_0__/* .hasChanges */ .ik },
    resources: {
        description: 'A JSON list of `{apiVersion, kind, namespace, name, change, state}`. `change` is `created`, `updated`, `replaced`, `unchanged`, `deleted` or `kept`.',
        value: ({ resources }) => resources.map(({ apiVersion, kind, namespace, name, change, state }) => ({
            apiVersion,
            kind,
            namespace,
            name,
            change,
            state
        }))
    },
    jobs: {
        description: "A JSON map from each Job's `name` or `generateName` to `{name, uid, state, startTime, completionTime, status}`.",
        value: ({ jobs }) => jobs
    },
    'plan-digest': { description: 'From a dry run: the value for `expect-plan`.', value: ({ planDigest }) => planDigest },
    history: {
        description: 'From `status`: a JSON list of `{revision, status, description, deployedAt, commit}`.',
        value: ({ history }) => history
    },
    'manifest-file': {
        description: "From `status`: the path of a file with the revision's manifests, Secret values hidden.",
        value: (_outcome, manifestFile) => manifestFile
    }
};
function outputValues(outcome, manifestFile) {
    return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value(outcome, manifestFile)]));
}


/***/ }),

/***/ 4707:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   N4: () => (/* binding */ tally),
/* harmony export */   QP: () => (/* binding */ changeRows),
/* harmony export */   Vj: () => (/* binding */ verdictOf),
/* harmony export */   ik: () => (/* binding */ hasChanges),
/* harmony export */   xS: () => (/* binding */ factsOf)
/* harmony export */ });
/* harmony import */ var _model_outcome_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5093);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1017);


function verdictOf({ status, succeeded, command, cancelled }) {
    if (command === 'status' && succeeded)
        return { mood: 'neutral', words: `Status ${status}` };
    if (!succeeded) {
        const what = cancelled ? 'Cancelled' : 'Failed';
        return { mood: 'bad', words: status === 'rolled-back' ? `${what} and rolled back` : what };
    }
    const verdicts = {
        deployed: { mood: 'good', words: 'Deployed' },
        unchanged: { mood: 'good', words: 'Unchanged' },
        'rolled-back': { mood: 'good', words: 'Rolled back' },
        planned: {
            mood: 'plan',
            words: command === 'deploy' ? 'Plan' : `Plan to ${command === 'rollback' ? 'roll back' : command}`
        },
        uninstalled: { mood: 'removed', words: 'Removed' },
        skipped: { mood: 'neutral', words: 'Skipped' }
    };
    return verdicts[status] ?? { mood: 'neutral', words: status };
}
function factsOf({ revision, dryRun, durationMs }) {
    return [...(revision ? [`${dryRun ? 'on ' : ''}revision ${revision}`] : []), (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_0__/* .formatDuration */ .a3)(durationMs)];
}
/** Most dangerous first. */
const effects = {
    delete: 'deleted',
    replace: 'replaced',
    restart: 'restarted',
    run: 'run',
    create: 'created',
    update: 'updated',
    keep: 'kept'
};
function effectOf({ change, runs, restarts }) {
    if (change === 'deleted')
        return 'delete';
    if (change === 'kept')
        return 'keep';
    if (runs)
        return 'run';
    if (change === 'replaced')
        return 'replace';
    if (change === 'created')
        return 'create';
    return restarts ? 'restart' : 'update';
}
function changeRows({ resources, dryRun }) {
    const order = Object.keys(effects);
    return resources
        .filter(({ change }) => change !== 'unchanged')
        .map((resource) => ({ resource, effect: effectOf(resource) }))
        .sort((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect))
        .map((row) => ({ ...row, word: dryRun ? row.effect : effects[row.effect] }));
}
/** `1 to delete, 2 to create, 9 unchanged`; empty where there are no objects. */
function tally(outcome) {
    const parts = [...Map.groupBy(changeRows(outcome), ({ word }) => word)].map(([word, rows]) => `${rows.length} ${outcome.dryRun ? 'to ' : ''}${word}`);
    const { skipped = [], same = [] } = Object.groupBy(outcome.resources.filter(({ change }) => change === 'unchanged'), ({ state }) => (state === 'skipped' ? 'skipped' : 'same'));
    if (same.length > 0)
        parts.push(`${same.length} unchanged`);
    if (skipped.length > 0)
        parts.push(`${skipped.length} not touched`);
    return parts.join(', ');
}
const hasChanges = ({ resources }) => resources.some(_model_outcome_js__WEBPACK_IMPORTED_MODULE_1__/* .isChange */ .Xb);


/***/ }),

/***/ 5655:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   QS: () => (/* binding */ reportLines),
/* harmony export */   fI: () => (/* binding */ problemText),
/* harmony export */   l_: () => (/* binding */ progressText),
/* harmony export */   w7: () => (/* binding */ failureLines)
/* harmony export */ });
/* unused harmony export noPaint */
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8507);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8734);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(1017);
/* harmony import */ var _overview_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4707);




const noPaint = (_colour, text) => text;
const marks = {
    good: ['✓', 'green'],
    bad: ['✗', 'red'],
    plan: ['≡', 'cyan'],
    removed: ['✓', 'green'],
    neutral: ['•', 'bold']
};
const indent = (text, spaces) => (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_2__/* .splitLines */ .uz)(text).map((line) => ' '.repeat(spaces) + line);
function problemText({ message, place }) {
    return place ? `${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .formatPlace */ .dE)(place)}: ${message}` : message;
}
function failureLines(failure, withLogs, paint = noPaint) {
    const { headline, place, explanations, events, nextCommand } = failure;
    return [
        paint('red', `✗ ${headline}`) + (place ? ` (${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .formatPlace */ .dE)(place)})` : ''),
        ...explanations.flatMap(({ text, logs }) => [
            ...indent(text, 2),
            ...(logs && withLogs ? ['  Last log lines:', ...logs.flatMap((line) => indent(line, 4))] : [])
        ]),
        ...(events.length > 0 ? ['  Warning events:', ...events.flatMap((event) => indent(event, 4))] : []),
        `  Look further: ${nextCommand}`
    ];
}
function historyLines(history) {
    const rows = [
        ['REVISION', 'STATUS', 'DEPLOYED AT', 'COMMIT', 'DESCRIPTION'],
        ...history.map((row) => [
            String(row.revision),
            row.status,
            row.deployedAt.replace(/\.\d+/, ''),
            row.commit.slice(0, 7),
            row.description
        ])
    ];
    const width = (column) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
    return rows.map((row) => row
        .map((cell, column) => cell.padEnd(width(column)))
        .join('  ')
        .trimEnd());
}
function rowLines({ word, effect, resource }, outcome, paint) {
    const colour = effect === 'delete' || effect === 'replace' ? 'red' : effect === 'create' ? 'green' : 'yellow';
    const details = resource.details.length > 0 ? ` (${resource.details.join('; ')})` : '';
    const diff = outcome.dryRun && resource.diff ? (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_2__/* .splitLines */ .uz)(resource.diff) : [];
    return [
        `${paint(colour, word.padEnd(9))} ${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_3__/* .displayName */ .QC)(resource, outcome.release)}${details}`,
        ...diff.map((line) => `    ${paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line)}`)
    ];
}
/** The closing report. Changes that were told as they happened are not repeated. */
function reportLines(outcome, paint = noPaint) {
    const { release, dryRun, history, url, notes, planDigest, command } = outcome;
    const { mood, words } = (0,_overview_js__WEBPACK_IMPORTED_MODULE_1__/* .verdictOf */ .Vj)(outcome);
    const [mark, colour] = marks[mood];
    const subject = command === 'sweep' ? 'previews' : release.name + (release.namespace && ` in ${release.namespace}`);
    const totals = command === 'status' ? '' : (0,_overview_js__WEBPACK_IMPORTED_MODULE_1__/* .tally */ .N4)(outcome);
    return [
        ...(0,_overview_js__WEBPACK_IMPORTED_MODULE_1__/* .changeRows */ .QP)(outcome)
            .filter(({ effect }) => dryRun || effect === 'keep')
            .flatMap((row) => rowLines(row, outcome, paint)),
        ...(history?.length ? historyLines(history) : []),
        ...outcome.problems.flatMap((problem) => (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_2__/* .splitLines */ .uz)(problemText(problem)).map((line, index) => index === 0 ? `${paint('red', '✗')} ${line}` : `  ${line}`)),
        ...outcome.failures.flatMap((failure) => failureLines(failure, true, paint)),
        ...outcome.remarks,
        `${paint(colour, `${mark} ${words}`)}: ${[subject, ...(0,_overview_js__WEBPACK_IMPORTED_MODULE_1__/* .factsOf */ .xS)(outcome)].filter(Boolean).join(', ')}${totals && ` (${totals})`}`,
        ...(url && outcome.succeeded ? [`  ${url}`] : []),
        ...(planDigest ? [`  plan-digest: ${planDigest}`] : []),
        ...(notes ? ['', ...(0,_model_wording_js__WEBPACK_IMPORTED_MODULE_2__/* .splitLines */ .uz)(notes)] : [])
    ];
}
/** Undefined for events that are not meant for people. */
function progressText(progress, paint = noPaint) {
    switch (progress.type) {
        case 'phase':
            return paint('bold', progress.text);
        case 'note':
        case 'notice':
            return progress.text;
        case 'warning':
            return `${paint('yellow', 'Warning:')} ${problemText(progress.problem)}`;
        case 'changed':
            return `  ${progress.change.padEnd(9)} ${progress.subject}${progress.text ? ` (${progress.text})` : ''}`;
        case 'waiting':
            return `  ${'waiting'.padEnd(9)} ${progress.subject}: ${progress.text}`;
        case 'settled':
            return `  ${paint(progress.isReady ? 'green' : 'red', (progress.isReady ? 'ready' : 'failed').padEnd(9))} ${progress.subject}: ${progress.text}`;
        case 'log':
            return `  ${paint('dim', `${progress.subject} |`)} ${progress.text}`;
        default:
            return undefined;
    }
}


/***/ }),

/***/ 877:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   CC: () => (/* binding */ stopJob),
/* harmony export */   K4: () => (/* binding */ isTtlWithheld),
/* harmony export */   L4: () => (/* binding */ restoreTtl),
/* harmony export */   Lv: () => (/* binding */ jobOutput),
/* harmony export */   VL: () => (/* binding */ outlastEarlierRuns),
/* harmony export */   jT: () => (/* binding */ withoutTtl)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8069);
/* harmony import */ var _health_job_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(4173);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(522);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_13__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8734);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3552);
/* harmony import */ var _plan_body_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(3919);
/* harmony import */ var _plan_jobs_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(779);
/* harmony import */ var _preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(3239);
/* harmony import */ var _release_session_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(7297);
/* harmony import */ var _sentry_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(1277);














/**
 * A Job that is waited for gets its TTL only once its result is stored. Otherwise it could finish and vanish
 * during a network fault or after a kill, and the next deploy would run it again.
 */
function withoutTtl(job) {
    return (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_6__/* .withSpec */ .Yk)(job, { ttlSecondsAfterFinished: undefined });
}
function isTtlWithheld({ body, jobHash }, job) {
    return (jobHash !== undefined &&
        (0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_7__/* .ttlOf */ .yJ)(body) !== undefined &&
        job?.metadata.resourceVersion !== undefined &&
        (0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_7__/* .ttlOf */ .yJ)(job) === undefined);
}
async function restoreTtl(session, step, job) {
    const patch = { metadata: { uid: job.metadata.uid }, spec: { ttlSecondsAfterFinished: (0,_plan_jobs_js__WEBPACK_IMPORTED_MODULE_7__/* .ttlOf */ .yJ)(step.body) } };
    await session.cluster.patch((0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .addressOf */ .ci)(step.resource), patch).catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .ignoring */ .O_)(404, 409, 422));
}
/** Two runs of one migration must never overlap. One whose pods cannot start, or have ended, is not running. */
async function outlastEarlierRuns(session, observer, step, inventory) {
    const { resource, live } = step;
    const namesakes = [...inventory].filter((entry) => entry.generateName === resource.declaredName &&
        entry.namespace === resource.id.namespace &&
        entry.name !== resource.id.name &&
        entry.job?.state !== 'complete');
    const earlier = await Promise.all(namesakes
        .filter((entry) => (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .isKind */ .VF)(entry, _model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .Kind */ .b8.job))
        .map(({ namespace, name }) => session.cluster.get({ type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_1__/* .knownTypes */ .t.job, namespace, name })));
    for (const job of [live, ...earlier]) {
        if (!job || !(0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .isKind */ .VF)(job, _model_kinds_js__WEBPACK_IMPORTED_MODULE_3__/* .Kind */ .b8.job) || (0,_health_job_js__WEBPACK_IMPORTED_MODULE_2__/* .jobEnd */ .$)(job) || (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_11__/* .valueAt */ .fK)(job, 'spec', 'suspend') === true)
            continue;
        const old = { ...resource, id: { ...resource.id, name: job.metadata.name } };
        const sentry = new _sentry_js__WEBPACK_IMPORTED_MODULE_10__/* .Sentry */ .s({ session, observer, resource: old, isFresh: false, mayRepair: false }, job);
        (0,_release_session_js__WEBPACK_IMPORTED_MODULE_9__/* .note */ .N4)(session, `${sentry.subject} from an earlier deploy has not ended. Waiting for it first.`);
        const isBlocked = () => sentry.verdict.causes.some(({ key }) => !key.startsWith('running/')) && !sentry.hasRunningPod;
        await observer.until(() => (sentry.look() !== 'pending' || isBlocked() ? true : undefined), session.cluster.signal);
        await sentry.logs?.close();
        if (job !== live && !(0,_health_job_js__WEBPACK_IMPORTED_MODULE_2__/* .jobEnd */ .$)(sentry.object))
            await stopJob(session, old, sentry.object);
    }
}
/** Suspending ends its pods but keeps the Job to look at. */
async function stopJob(session, resource, job) {
    const patch = {
        metadata: { uid: job.metadata.uid, annotations: { [_model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.stopped]: 'true' } },
        spec: { suspend: true }
    };
    try {
        await session.cluster.patch((0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .addressOf */ .ci)(resource), patch);
        return true;
    }
    catch (error) {
        if (!(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 404))
            (0,_release_session_js__WEBPACK_IMPORTED_MODULE_9__/* .warn */ .R8)(session, `${(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_12__/* .displayName */ .QC)(resource.id, session.release)} could not be stopped, and may still run: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_4__/* .messageOf */ .bD)(error)}`);
        return false;
    }
}
function jobOutput(job, wasStopped) {
    const isStopped = wasStopped || (0,_model_object_js__WEBPACK_IMPORTED_MODULE_13__/* .annotationOf */ .lW)(job, _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .Annotation */ .YH.stopped) !== undefined;
    const unfinished = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_11__/* .valueAt */ .fK)(job, 'spec', 'suspend') === true ? 'suspended' : 'running';
    return {
        name: job.metadata.name,
        uid: job.metadata.uid,
        state: (0,_health_job_js__WEBPACK_IMPORTED_MODULE_2__/* .jobEnd */ .$)(job) ?? (isStopped ? 'stopped' : unfinished),
        startTime: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_11__/* .textAt */ .$6)(job, 'status', 'startTime'),
        completionTime: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_11__/* .textAt */ .$6)(job, 'status', 'completionTime'),
        status: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_13__/* .isFields */ .Ce)(job.status) ? job.status : {}
    };
}


/***/ }),

/***/ 5864:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   D: () => (/* binding */ JobLogs),
/* harmony export */   o: () => (/* binding */ tailLines)
/* harmony export */ });
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4165);
/* harmony import */ var _cluster_logs_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(5075);
/* harmony import */ var _health_pods_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7015);
/* harmony import */ var _model_limits_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(817);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8734);
/* harmony import */ var _release_session_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7297);
/* harmony import */ var _system_signals_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(6018);







const bounds = { lines: 1000, characters: 256 * 1024, bytesPerStream: 8 * _model_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .MiB */ .l, streams: 5 };
const tailLines = 15;
/** Streams one Job's logs as it runs, and keeps their ends: a Job that fails may delete its pods at once. */
class JobLogs {
    #session;
    #subject;
    #scope;
    #followed = new Set();
    #open = new Set();
    #tails = new Map();
    #lines = 0;
    #characters = 0;
    constructor(session, subject) {
        this.#session = session;
        this.#subject = subject;
        this.#scope = (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_6__/* .scopeOf */ .Od)(session.cluster.signal);
    }
    follow(pods) {
        for (const pod of pods) {
            const statuses = (0,_health_pods_js__WEBPACK_IMPORTED_MODULE_2__/* .statusesOf */ .CB)(pod);
            for (const { name, state, restartCount } of statuses) {
                const run = `${pod.metadata.name}/${name}/${restartCount}`;
                if (!(state?.running ?? state?.terminated) || this.#followed.has(run) || this.#open.size >= bounds.streams)
                    continue;
                this.#followed.add(run);
                const stream = this.#stream(pod, name, statuses.length > 1 ? `${this.#subject} ${name}` : this.#subject);
                this.#open.add(stream);
                void stream.then(() => this.#open.delete(stream));
            }
        }
    }
    tailOf(pod, container) {
        return this.#tails.get(`${pod}/${container}`);
    }
    /** The last lines may still be on their way when the verdict comes. */
    async close() {
        await Promise.race([Promise.all(this.#open), (0,_system_signals_js__WEBPACK_IMPORTED_MODULE_6__/* .pause */ .v7)(700, this.#scope.signal).catch(() => undefined)]);
        this.#scope.abort();
    }
    async #stream(pod, container, subject) {
        const cluster = this.#session.cluster.with({ signal: this.#scope.signal });
        const source = { namespace: pod.metadata.namespace ?? '', pod: pod.metadata.name, container };
        const tail = [];
        try {
            for await (const text of (0,_cluster_logs_js__WEBPACK_IMPORTED_MODULE_1__/* .followLog */ .wO)(cluster, source, bounds.bytesPerStream)) {
                if ((0,_cluster_logs_js__WEBPACK_IMPORTED_MODULE_1__/* .isMissingLog */ .vi)(text))
                    continue;
                if (tail.push(text) > tailLines)
                    tail.shift();
                this.#tails.set(`${source.pod}/${container}`, tail);
                this.#show(subject, text);
            }
        }
        catch (error) {
            if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_0__/* .hasStatus */ .Ro)(error, 403))
                (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .warn */ .R8)(this.#session, `Without access to pod logs, they are not shown: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_4__/* .messageOf */ .bD)(error)}`);
            // A stream that broke off does not have the last lines.
            if (!cluster.signal.aborted)
                this.#tails.delete(`${source.pod}/${container}`);
        }
    }
    #show(subject, text) {
        const isFull = () => this.#lines > bounds.lines || this.#characters > bounds.characters;
        if (isFull())
            return;
        this.#lines++;
        this.#characters += text.length;
        if (isFull())
            (0,_release_session_js__WEBPACK_IMPORTED_MODULE_5__/* .note */ .N4)(this.#session, `${this.#subject} logs more than is shown here. Read the rest with kubectl logs.`);
        else
            this.#session.tell({ type: 'log', subject, text });
    }
}


/***/ }),

/***/ 3600:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   O: () => (/* binding */ Ledger)
/* harmony export */ });
/* harmony import */ var _manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4278);
/* harmony import */ var _manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(8122);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(8507);
/* harmony import */ var _model_json_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(7979);
/* harmony import */ var _model_limits_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(817);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(8734);
/* harmony import */ var _model_wording_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(1017);
/* harmony import */ var _plan_body_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3919);
/* harmony import */ var _plan_history_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(3547);
/* harmony import */ var _plan_inventory_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(9887);
/* harmony import */ var _release_record_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(6776);











/** What a rollout adds to each entry, at most, after compression. */
const bytesPerEntry = 48;
const forManifest = ({ body, isAutoscaled }) => isAutoscaled ? (0,_plan_body_js__WEBPACK_IMPORTED_MODULE_5__/* .withSpec */ .Yk)(body, { replicas: undefined }) : body;
/** One revision as it takes shape. Whatever it holds can be stored at any moment. */
class Ledger {
    inventory;
    #session;
    #data;
    #written = new Map();
    #revision;
    static begin(session, plan) {
        const { target, history, hashKey } = plan;
        const { run, preview, cluster, release } = session;
        const number = (history.at(-1)?.number ?? 0) + 1;
        const good = (0,_plan_history_js__WEBPACK_IMPORTED_MODULE_6__/* .lastGood */ .mC)(history);
        const now = new Date(cluster.connection.now()).toISOString();
        const rolledBackFrom = target.restores && history.at(-1)?.number;
        return new Ledger(session, {
            number,
            status: `pending-${target.occasion === 'delete' ? 'upgrade' : target.occasion}`,
            description: target.occasion === 'delete' ? 'Uninstalling' : `Running: ${target.description}`,
            firstDeployed: history[0]?.firstDeployed || now,
            lastDeployed: now,
            notes: '',
            // Until it is complete, `helm rollback` and `helm uninstall` should act on what was last known to be good.
            manifest: good?.manifest ?? '',
            hooks: good?.hooks ?? [],
            chart: target.chart ?? { name: release.name, version: '0.0.0', appVersion: run.commit?.slice(0, 7) },
            data: {
                run: { ...run, commit: target.restores ? target.restores.data?.run.commit : run.commit },
                inventory: [...(0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_7__/* .inventoryFor */ .oG)(plan, number).values()],
                hashKey,
                succeeded: false,
                rolledBackFrom,
                preview
            }
        });
    }
    constructor(session, revision) {
        if (!revision.data)
            throw new Error(`Revision ${revision.number} was not written by kube-release.`);
        this.#session = session;
        this.#revision = revision;
        this.#data = revision.data;
        this.inventory = new Map(revision.data.inventory.map((entry) => [(0,_model_identity_js__WEBPACK_IMPORTED_MODULE_9__/* .keyOf */ .TN)(entry), entry]));
    }
    get revision() {
        return { ...this.#revision, data: { ...this.#data, inventory: [...this.inventory.values()] } };
    }
    update(key, fields) {
        const entry = this.inventory.get(key);
        if (entry)
            this.inventory.set(key, { ...entry, ...fields });
    }
    /** Notes what stands in the cluster for a step, for the stored manifest. */
    record(step) {
        if ((0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_7__/* .isRestorable */ .qX)((0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_7__/* .entryFor */ .cy)(step.resource)))
            this.#written.set(step.resource.key, forManifest(step));
    }
    /** Before any write, because a record that cannot be stored would leave objects that nobody tracks. */
    checkSize({ steps, target }) {
        const objects = steps.filter(({ resource }) => (0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_7__/* .isRestorable */ .qX)((0,_plan_inventory_js__WEBPACK_IMPORTED_MODULE_7__/* .entryFor */ .cy)(resource))).map(forManifest);
        const sizeWith = (parts) => (0,_release_record_js__WEBPACK_IMPORTED_MODULE_8__/* .storedSize */ .dh)((0,_release_record_js__WEBPACK_IMPORTED_MODULE_8__/* .encodeRevision */ .c4)(this.#session.release, { ...this.revision, ...parts }));
        const isSmall = (0,_model_json_js__WEBPACK_IMPORTED_MODULE_2__/* .toJson */ .aB)([objects, target.hooks]).length <
            _model_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .MiB */ .l / 4;
        if (isSmall && this.#revision.manifest.length < _model_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .MiB */ .l / 4 && this.inventory.size < 1000)
            return;
        const size = Math.max(sizeWith({}), sizeWith({ manifest: (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .writeManifest */ .HN)(objects), hooks: target.hooks, notes: target.notes }));
        const needed = size + this.inventory.size * bytesPerEntry;
        if (needed <= _model_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .MiB */ .l)
            return;
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_4__/* .Refusal */ .P_(`This release's record would take ${Math.ceil(needed / 1024)} KiB, and a Secret holds at most 1 MiB. Split the release.`);
    }
    succeed({ steps, target }, notes) {
        const objects = steps.flatMap(({ resource }) => this.#written.get(resource.key) ?? []);
        this.#data.succeeded = true;
        this.#revision = {
            ...this.#revision,
            status: 'deployed',
            description: target.description,
            notes,
            manifest: (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .writeManifest */ .HN)(objects),
            hooks: target.hooks
        };
    }
    /** The manifest becomes what now stands in the cluster, so that `helm uninstall` finds all of it. */
    fail(description) {
        this.#data.succeeded = false;
        this.#revision = { ...this.#revision, status: 'failed', description: (0,_model_wording_js__WEBPACK_IMPORTED_MODULE_10__/* .shorten */ .ml)(description, 300) };
        if (this.#written.size === 0)
            return;
        const name = (object) => (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_9__/* .keyOf */ .TN)((0,_model_identity_js__WEBPACK_IMPORTED_MODULE_9__/* .idOf */ .TH)(object));
        const objects = new Map((0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .storedManifests */ .Go)(this.#revision).map(({ object }) => [name(object), (0,_manifest_normalize_js__WEBPACK_IMPORTED_MODULE_0__/* .foldStringData */ .DM)(object)]));
        for (const [key, object] of this.#written)
            objects.set(key, object);
        const merged = { ...this.#revision, manifest: (0,_manifest_stored_js__WEBPACK_IMPORTED_MODULE_1__/* .writeManifest */ .HN)([...objects.values()]) };
        if ((0,_release_record_js__WEBPACK_IMPORTED_MODULE_8__/* .storedSize */ .dh)((0,_release_record_js__WEBPACK_IMPORTED_MODULE_8__/* .encodeRevision */ .c4)(this.#session.release, { ...merged, data: this.revision.data })) <= _model_limits_js__WEBPACK_IMPORTED_MODULE_3__/* .MiB */ .l)
            this.#revision = merged;
    }
    /** The last record of a release that left protected objects behind. */
    markUninstalled() {
        this.#revision = {
            ...this.#revision,
            status: 'uninstalled',
            description: 'Uninstalled; protected objects were kept',
            manifest: '',
            hooks: []
        };
    }
}


/***/ }),

/***/ 6075:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  n: () => (/* binding */ Observer)
});

// EXTERNAL MODULE: ./src/cluster/known-types.ts
var known_types = __webpack_require__(8069);
// EXTERNAL MODULE: external "node:readline"
var external_node_readline_ = __webpack_require__(481);
// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
// EXTERNAL MODULE: ./src/model/json.ts
var json = __webpack_require__(7979);
// EXTERNAL MODULE: ./src/system/signals.ts + 1 modules
var signals = __webpack_require__(6018);
// EXTERNAL MODULE: ./src/cluster/api-error.ts
var api_error = __webpack_require__(4165);
// EXTERNAL MODULE: ./src/cluster/cluster.ts
var cluster = __webpack_require__(7144);
;// CONCATENATED MODULE: ./src/cluster/watch.ts






/** Short watches, because a stalled connection looks like a quiet one until the server fails to end it. */
const watchSeconds = 10;
const pollMs = 1000;
/** Whether one resourceVersion of a type is known to come before another. */
function isOlder(version, than) {
    return /^\d+$/.test(version ?? '') && /^\d+$/.test(than ?? '') && BigInt(version ?? 0) < BigInt(than ?? 0);
}
/** A live copy of a collection: listed once, then watched, or polled where watching is denied. */
class Mirror {
    objects = new Map();
    /** The last state of what was deleted, by UID. A Job's verdict may outlive the Job. */
    departed = new Map();
    /** Undefined until the first list has arrived. */
    resourceVersion;
    /** Set when the collection may not be listed. */
    denial;
    #cluster;
    #collection;
    #selector;
    #name;
    #onChange;
    /** Runs until the cluster's signal is aborted. `scope` is a selector, or the name of one object. */
    constructor(cluster, collection, scope, onChange) {
        this.#cluster = cluster;
        this.#collection = { type: collection.type, namespace: collection.namespace };
        this.#selector = typeof scope === 'string' ? { fieldSelector: `metadata.name=${scope}` } : scope;
        this.#name = typeof scope === 'string' ? scope : undefined;
        this.#onChange = onChange;
        this.#follow().catch(() => undefined);
    }
    async #follow() {
        let needsList = true;
        let mayWatch = true;
        while (this.denial === undefined) {
            try {
                if (needsList)
                    await this.#list();
                needsList = !mayWatch;
                if (mayWatch)
                    await this.#watch();
                await (0,signals/* pause */.v7)(mayWatch ? 20 : pollMs, this.#cluster.signal);
            }
            catch (error) {
                if ((0,api_error/* hasStatus */.Ro)(error, 403, 405) && needsList)
                    this.denial = error.message;
                else if ((0,api_error/* hasStatus */.Ro)(error, 403, 405))
                    mayWatch = false;
                // A list is the one recovery that works after every fault, a 410 included.
                needsList = true;
                this.#onChange();
                await (0,signals/* pause */.v7)((error instanceof api_error/* ApiError */.hD && error.retryAfterMs) || 200, this.#cluster.signal);
            }
        }
    }
    async #list() {
        const { items, resourceVersion } = await this.#cluster
            .list(this.#collection, this.#selector)
            .catch(async (error) => {
            if (this.#name === undefined || !(0,api_error/* hasStatus */.Ro)(error, 403))
                throw error;
            // A Role may allow get alone.
            const object = await this.#cluster.get({ ...this.#collection, name: this.#name });
            return { items: object ? [object] : [], resourceVersion: object?.metadata.resourceVersion ?? '' };
        });
        const uids = new Set(items.map(({ metadata }) => metadata.uid));
        for (const object of this.objects.values())
            if (!uids.has(object.metadata.uid))
                this.#depart(object);
        for (const object of items)
            this.objects.set(object.metadata.name, object);
        this.resourceVersion = resourceVersion;
        this.#onChange();
    }
    async #watch() {
        const { signal } = this.#cluster;
        const query = {
            ...this.#selector,
            watch: 'true',
            allowWatchBookmarks: 'true',
            resourceVersion: this.resourceVersion,
            timeoutSeconds: String(watchSeconds)
        };
        const request = { method: 'GET', path: (0,cluster/* pathOf */.XM)(this.#collection), query, signal };
        const { body } = await this.#cluster.connection.stream(request, (watchSeconds + 3) * 1000);
        try {
            for await (const line of (0,external_node_readline_.createInterface)({ input: body }))
                if (line)
                    this.#take((0,json/* fromJson */.Rf)(line));
        }
        finally {
            body.destroy();
        }
    }
    #take({ type, object }) {
        if (type === 'ERROR')
            throw new api_error/* ApiError */.hD(Number((0,field_path/* valueAt */.fK)(object, 'code')), object);
        this.resourceVersion = object.metadata.resourceVersion;
        if (type === 'DELETED')
            this.#depart(object);
        else if (type !== 'BOOKMARK')
            this.objects.set(object.metadata.name, object);
        this.#cluster.manner.onObject(object);
        this.#onChange();
    }
    #depart(object) {
        this.objects.delete(object.metadata.name);
        this.departed.set(object.metadata.uid ?? '', object);
    }
}

// EXTERNAL MODULE: ./src/health/verdict.ts
var verdict = __webpack_require__(415);
// EXTERNAL MODULE: ./src/model/remembered.ts
var remembered = __webpack_require__(5871);
// EXTERNAL MODULE: ./src/model/tags.ts
var tags = __webpack_require__(3552);
// EXTERNAL MODULE: ./src/release/session.ts
var session = __webpack_require__(7297);
;// CONCATENATED MODULE: ./src/rollout/observer.ts









/** Time alone can decide a verdict, so waiters are also asked when nothing has changed. */
const tickMs = 200;
/** A burst of events is looked at once. */
const burstMs = 15;
const warnings = { fieldSelector: 'type=Warning' };
const claimEvents = { fieldSelector: 'involvedObject.kind=PersistentVolumeClaim' };
/** Watches what a rollout waits for: one watch a kind and namespace, however many objects and pods there are. */
class Observer {
    #session;
    #cluster;
    #startedAt;
    #scope = (0,signals/* scopeOf */.Od)();
    #mirrors = new Map();
    #indexes = new Map();
    #waiters = new Set();
    #ticker = setInterval(() => this.#wake(), tickMs);
    #burst;
    constructor(session) {
        this.#session = session;
        this.#cluster = session.cluster.with({ signal: this.#scope.signal });
        // Timestamps have whole seconds.
        this.#startedAt = Math.floor(session.cluster.connection.now() / 1000) * 1000;
    }
    [Symbol.dispose]() {
        this.#scope.abort();
        clearInterval(this.#ticker);
        clearTimeout(this.#burst);
    }
    /** Asks `check` now, after every change and on every tick, until it gives a value. */
    until(check, signal) {
        const { promise, resolve, reject } = Promise.withResolvers();
        const ask = () => {
            try {
                signal.throwIfAborted();
                const value = check();
                if (value === undefined)
                    return;
                resolve(value);
            }
            catch (error) {
                reject(error);
            }
            this.#waiters.delete(ask);
            signal.removeEventListener('abort', ask);
        };
        this.#waiters.add(ask);
        signal.addEventListener('abort', ask);
        ask();
        return promise;
    }
    /** The mirror that shows an object. Untagged objects, and all where lists are denied, get one each. */
    watch(address, known) {
        const { release } = this.#session;
        const isTagged = known?.metadata.labels?.[tags/* Label */.JU.release] === release.name;
        const shared = isTagged ? this.#mirror(address, { labelSelector: (0,tags/* releaseSelector */.Tg)(release) }) : undefined;
        return shared && shared.denial === undefined ? shared : this.#mirror(address, address.name);
    }
    /** The newest state of an object that was last seen as `known`. */
    latest(address, known) {
        const mirror = this.watch(address, known);
        const { uid = '', resourceVersion } = known.metadata;
        const seen = mirror.objects.get(address.name);
        if (seen?.metadata.uid === uid)
            return { object: isOlder(seen.metadata.resourceVersion, resourceVersion) ? known : seen, isGone: false };
        const isCaughtUp = mirror.resourceVersion !== undefined && !isOlder(mirror.resourceVersion, resourceVersion);
        return { object: mirror.departed.get(uid) ?? known, isGone: isCaughtUp || mirror.departed.has(uid) };
    }
    /** Opens the watches that judging pods will need. */
    watchPods(namespace, withReplicaSets) {
        this.#mirror({ type: known_types/* knownTypes */.t.pod, namespace }, {});
        if (withReplicaSets)
            this.#mirror({ type: known_types/* knownTypes */.t.replicaSet, namespace }, {});
    }
    /** `isComplete` turns false once the scene is asked for something that has not arrived yet. */
    sceneFor(isFresh) {
        const related = (type, selector, object, withDeparted = false) => {
            const { namespace, uid } = object.metadata;
            const mirror = this.#mirror({ type, namespace: namespace ?? 'default' }, selector);
            if (mirror.denial !== undefined) {
                (0,session/* warn */.R8)(this.#session, `Without access to ${type.plural}, a failure is explained less well: ${mirror.denial}`);
                return undefined;
            }
            // Warnings only add words to a verdict, so none waits for them.
            if (mirror.resourceVersion === undefined && selector !== warnings)
                scene.isComplete = false;
            const all = this.#index(mirror).get(uid) ?? [];
            return withDeparted ? all : all.filter(({ metadata }) => !mirror.departed.has(metadata.uid ?? ''));
        };
        const byTime = (events) => events?.toSorted((a, b) => (0,verdict/* timeOfEvent */.T)(a) - (0,verdict/* timeOfEvent */.T)(b));
        const scene = {
            isComplete: true,
            isFresh,
            startedAt: this.#startedAt,
            stableForMs: this.#session.settings.stableFor,
            // A Job that gives up deletes the very pods that say why.
            podsOf: (owner) => related(known_types/* knownTypes */.t.pod, {}, owner, owner.kind === 'Job'),
            replicaSetsOf: (owner) => related(known_types/* knownTypes */.t.replicaSet, {}, owner),
            warningsOf: (object) => byTime(related(known_types/* knownTypes */.t.event, warnings, object))?.filter((event) => (0,verdict/* timeOfEvent */.T)(event) >= this.#startedAt) ??
                [],
            claimEventsOf: (claim) => byTime(related(known_types/* knownTypes */.t.event, claimEvents, claim))
        };
        return scene;
    }
    /** By the UID of the owner, or of the object that an event is about. */
    #index(mirror) {
        const subjectOf = (object) => (0,field_path/* textAt */.$6)(object, 'involvedObject', 'uid') ??
            object.metadata.ownerReferences?.find(({ controller }) => controller)?.uid;
        return (0,remembered/* remembered */.H)(this.#indexes, mirror, () => Map.groupBy([...mirror.objects.values(), ...mirror.departed.values()], subjectOf));
    }
    #mirror({ type, namespace }, scope) {
        return (0,remembered/* remembered */.H)(this.#mirrors, `${type.apiVersion}/${type.plural}/${namespace} ${(0,json/* toJson */.aB)(scope)}`, () => {
            const mirror = new Mirror(this.#cluster, { type, namespace }, scope, () => {
                this.#indexes.delete(mirror);
                this.#burst ??= setTimeout(() => this.#wake(), burstMs);
            });
            return mirror;
        });
    }
    #wake() {
        this.#burst = undefined;
        for (const ask of [...this.#waiters])
            ask();
    }
}


/***/ }),

/***/ 2112:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  T: () => (/* binding */ remove)
});

// EXTERNAL MODULE: ./src/cluster/api-error.ts
var api_error = __webpack_require__(4165);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/tags.ts
var tags = __webpack_require__(3552);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/remembered.ts
var remembered = __webpack_require__(5871);
;// CONCATENATED MODULE: ./src/plan/deletion-order.ts



/** A volume goes after its claim. */
function rankOf({ entry }) {
    return (0,kinds/* isKind */.VF)(entry, kinds/* Kind */.b8.volume) ? kinds/* Tier */.Ju.namespace : (0,kinds/* tierOf */.kx)(entry);
}
/** The reverse of the order of creation. Each wave is gone before the next begins, so an operator outlives its resources. */
function deletionWaves(removals) {
    const byKey = new Map(removals.map((removal) => [(0,identity/* keyOf */.TN)(removal.entry), removal]));
    const ranks = new Map();
    // Entries come from different revisions, whose edges together may form a cycle.
    const trail = new Set();
    const step = 1 / (removals.length + 1);
    const lifted = (removal) => {
        if (trail.has(removal))
            return -1;
        return (0,remembered/* remembered */.H)(ranks, removal, () => {
            trail.add(removal);
            const dependencies = (removal.entry.after ?? []).flatMap((key) => byKey.get(key) ?? []);
            const rank = Math.max(rankOf(removal), ...dependencies.map((dependency) => lifted(dependency) + step));
            trail.delete(removal);
            return rank;
        });
    };
    return [...Map.groupBy(removals, lifted)].sort(([a], [b]) => b - a).map(([, wave]) => wave);
}

// EXTERNAL MODULE: ./src/plan/plan.ts
var plan = __webpack_require__(8720);
// EXTERNAL MODULE: ./src/plan/results.ts
var results = __webpack_require__(5001);
// EXTERNAL MODULE: ./src/release/session.ts
var release_session = __webpack_require__(7297);
// EXTERNAL MODULE: ./src/rollout/writer.ts
var writer = __webpack_require__(6854);
;// CONCATENATED MODULE: ./src/rollout/removal.ts










function whatHolds({ metadata }) {
    const finalizers = metadata.finalizers?.filter((name) => name !== 'foregroundDeletion') ?? [];
    if (finalizers.length > 0)
        return `held by the finalizer ${finalizers.join(', ')}`;
    return metadata.finalizers?.length ? 'its pods are still ending' : 'still terminating';
}
/** Carries out removals wave by wave, and keeps the inventory in step. It never throws: what stays is a leftover. */
async function remove(session, observer, removals, inventory) {
    const { cluster, release, settings } = session;
    const removed = { resources: [], leftovers: [] };
    const lingering = new Map();
    const removeOne = async (removal) => {
        const { entry, type, live, action } = removal;
        if (!type || !live)
            return;
        const address = { type, namespace: entry.namespace, name: entry.name };
        const subject = (0,identity/* displayName */.QC)(entry, release);
        try {
            if (action === 'unpatch') {
                await cluster
                    .apply(address, (0,writer/* stubOf */._g)(live), { manager: (0,tags/* patchManager */.SA)(release), force: false })
                    .catch((0,api_error/* ignoring */.O_)(404, 409));
            }
            else {
                const ending = await cluster.delete(address, live.metadata.uid, (0,writer/* propagationFor */.cN)(live));
                if (ending && settings.wait) {
                    lingering.set(subject, () => whatHolds(observer.latest(address, ending).object));
                    await (0,writer/* waitUntilGone */.Ly)({ session, observer }, address, ending);
                    lingering.delete(subject);
                }
            }
            inventory.delete((0,identity/* keyOf */.TN)(entry));
            removed.resources.push(...(0,results/* removalResult */.s)(removal, action === 'unpatch' ? 'applied' : 'gone'));
            session.tell({
                type: 'changed',
                subject,
                ...(action === 'unpatch' ? { change: 'updated', text: 'patch removed' } : { change: 'deleted' })
            });
        }
        catch (error) {
            const holder = lingering.get(subject)?.();
            const why = holder ?? (error instanceof api_error/* ApiError */.hD ? error.message : `not reached: ${(0,problem/* messageOf */.bD)(error)}`);
            removed.resources.push(...(0,results/* removalResult */.s)(removal, holder ? 'terminating' : 'left', why));
            if (holder || error instanceof api_error/* ApiError */.hD || removed.leftovers.length === 0)
                removed.leftovers.push({ message: `${subject} is not gone: ${why}` });
        }
    };
    for (const removal of removals) {
        const key = (0,identity/* keyOf */.TN)(removal.entry);
        if (removal.action === 'forget' || removal.action === 'keep')
            inventory.delete(key);
        else
            inventory.set(key, { ...(inventory.get(key) ?? removal.entry), declared: false });
        if (!(0,plan/* isRemoved */.R)(removal))
            removed.resources.push(...(0,results/* removalResult */.s)(removal, 'left'));
    }
    const reminder = setInterval(() => {
        const lines = [...lingering].map(([subject, holder]) => `${subject} (${holder()})`);
        if (lines.length > 0)
            (0,release_session/* note */.N4)(session, `Still waiting for the deletion of ${(0,wording/* listSome */.XT)(lines, 10)}.`);
    }, 10_000);
    for (const wave of deletionWaves(removals.filter(plan/* isRemoved */.R)))
        await Promise.all(wave.map(removeOne));
    clearInterval(reminder);
    return removed;
}


/***/ }),

/***/ 8219:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  m: () => (/* binding */ Rollout)
});

// EXTERNAL MODULE: ./src/cluster/api-error.ts
var api_error = __webpack_require__(4165);
// EXTERNAL MODULE: ./src/manifest/deferred.ts
var deferred = __webpack_require__(2582);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/health/job.ts
var health_job = __webpack_require__(4173);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/remembered.ts
var remembered = __webpack_require__(5871);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/plan/address.ts
var address = __webpack_require__(1651);
// EXTERNAL MODULE: ./src/plan/explicit-edges.ts
var explicit_edges = __webpack_require__(7436);
// EXTERNAL MODULE: ./src/plan/graph.ts
var graph = __webpack_require__(9619);
// EXTERNAL MODULE: ./src/plan/names.ts
var names = __webpack_require__(2471);
// EXTERNAL MODULE: ./src/plan/results.ts
var results = __webpack_require__(5001);
// EXTERNAL MODULE: ./src/preflight/rejection.ts
var rejection = __webpack_require__(2376);
// EXTERNAL MODULE: ./src/release/session.ts
var release_session = __webpack_require__(7297);
// EXTERNAL MODULE: ./src/system/signals.ts + 1 modules
var signals = __webpack_require__(6018);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/pod-spec.ts
var pod_spec = __webpack_require__(7660);
// EXTERNAL MODULE: ./src/model/field-path.ts
var field_path = __webpack_require__(885);
// EXTERNAL MODULE: ./src/plan/body.ts
var body = __webpack_require__(3919);
// EXTERNAL MODULE: ./src/plan/config-hash.ts
var config_hash = __webpack_require__(8714);
// EXTERNAL MODULE: ./src/plan/diff.ts
var diff = __webpack_require__(8256);
// EXTERNAL MODULE: ./src/plan/jobs.ts
var jobs = __webpack_require__(779);
// EXTERNAL MODULE: ./src/preflight/examiner.ts
var preflight_examiner = __webpack_require__(6352);
// EXTERNAL MODULE: ./src/preflight/facts.ts
var preflight_facts = __webpack_require__(4736);
// EXTERNAL MODULE: ./src/preflight/live-state.ts
var live_state = __webpack_require__(2281);
// EXTERNAL MODULE: ./src/preflight/make-plan.ts
var make_plan = __webpack_require__(2337);
// EXTERNAL MODULE: ./src/preflight/trial.ts
var trial = __webpack_require__(3239);
// EXTERNAL MODULE: ./src/rollout/job-keeper.ts
var job_keeper = __webpack_require__(877);
// EXTERNAL MODULE: ./src/rollout/sentry.ts + 1 modules
var sentry = __webpack_require__(1277);
// EXTERNAL MODULE: ./src/rollout/writer.ts
var writer = __webpack_require__(6854);
;// CONCATENATED MODULE: ./src/rollout/course.ts


















/** One object's way through a rollout: examined again if need be, written, and waited for. */
class Course {
    isAwaited;
    step;
    /** As last seen. Undefined until its turn has come. */
    object;
    sentry;
    state = 'skipped';
    /** What it is busy with before it has a sentry. */
    activity;
    #ground;
    constructor(ground, step, isAwaited) {
        this.#ground = ground;
        this.step = step;
        this.isAwaited = isAwaited;
    }
    get subject() {
        return (0,identity/* displayName */.QC)(this.step.resource.id, this.#ground.session.release);
    }
    get latest() {
        return this.sentry?.object ?? this.object;
    }
    /** Opens watches ahead of the write, so that the verdict need not wait for them. */
    prepare() {
        const { resource, action, body } = this.step;
        if (!this.isAwaited || !(0,kinds/* isWorkload */.gv)(resource.id) || (0,kinds/* isKind */.VF)(resource.id, kinds/* Kind */.b8.cronJob))
            return;
        if (action !== 'none')
            this.#ground.observer.watch((0,trial/* addressOf */.ci)(resource), body);
        const hasPods = (0,field_path/* valueAt */.fK)(body, 'spec', 'replicas') !== 0 && !(action === 'none' && (0,jobs/* isTask */.Id)(resource));
        if (hasPods)
            this.#ground.observer.watchPods(resource.id.namespace, (0,kinds/* isKind */.VF)(resource.id, kinds/* Kind */.b8.deployment));
    }
    /** `hasWaited` says that time has passed since the plan, in which the object may have changed. */
    async write(hasWaited) {
        const { session, observer, ledger, examination, lock } = this.#ground;
        if (lock)
            await this.#reconsider(hasWaited);
        const { step } = this;
        const { resource, action } = step;
        if (action === 'none')
            this.object = step.result;
        else {
            if ((0,jobs/* isTask */.Id)(resource) && action !== 'tag') {
                this.activity = 'waiting for its earlier run to end';
                await (0,job_keeper/* outlastEarlierRuns */.VL)(session, observer, step, ledger.inventory.values());
            }
            this.#ground.stopped.throwIfAborted();
            this.state = 'pending';
            this.activity = 'being written';
            if (step.change === 'created')
                ledger.update(resource.key, { createdIn: lock?.number });
            const findPortHolder = (port) => (0,make_plan/* nodePortHolder */.aI)(port, { ...examination, state: new live_state/* LiveState */.Y(session) });
            const body = step.jobHash !== undefined && this.isAwaited ? (0,job_keeper/* withoutTtl */.jT)(step.body) : step.body;
            this.object = await (0,writer/* write */.M9)({ session, observer, findPortHolder }, step, body);
            if (step.change !== 'unchanged')
                session.tell({ type: 'changed', subject: this.subject, change: step.change, text: this.#reasons() });
            for (const edit of step.overwrites)
                (0,release_session/* warn */.R8)(session, `${this.subject}: overwrote a manual edit of ${edit}.`);
        }
        this.activity = undefined;
        this.state = 'applied';
        ledger.record(step);
        const isStored = this.object?.metadata.resourceVersion !== undefined;
        ledger.update(resource.key, {
            hash: step.hash,
            fingerprint: isStored && this.object ? (0,diff/* fingerprintOf */.ax)(this.object) : undefined
        });
        if (step.restartedBy.length > 0)
            ledger.update(resource.key, { configSeen: undefined });
        if (!this.isAwaited || action === 'none')
            this.recordJob();
    }
    async waitUntilReady() {
        const { session, observer, lock, stopped } = this.#ground;
        const { resource, action, change } = this.step;
        // A Job that its TTL has removed is known from the history alone.
        if (!this.object?.metadata.resourceVersion)
            return true;
        const isFresh = action !== 'none' && change !== 'unchanged';
        this.sentry ??= new sentry/* Sentry */.s({ session, observer, resource, isFresh, mayRepair: lock !== undefined }, this.object);
        const wasReady = this.state === 'ready';
        this.state = 'pending';
        const isReady = await this.sentry.wait(stopped);
        this.state = isReady ? 'ready' : 'failed';
        this.recordJob();
        if (!isReady || wasReady)
            return isReady;
        if (this.sentry.verdict.note)
            (0,release_session/* note */.N4)(session, `${this.subject}: ${this.sentry.verdict.note}`);
        if (lock)
            await Promise.all([this.releaseTtl(session), this.#noteLateConfig()]);
        return true;
    }
    recordJob() {
        const { jobHash: hash, resource } = this.step;
        const job = this.latest;
        if (hash === undefined || !job?.metadata.resourceVersion)
            return;
        const state = (0,health_job/* jobEnd */.$)(job) ?? (this.isAwaited && this.state !== 'ready' ? 'failed' : 'started');
        this.#ground.ledger.update(resource.key, {
            job: { hash, state, uid: job.metadata.uid, status: job.status }
        });
    }
    async releaseTtl(session) {
        const { ledger, lock } = this.#ground;
        if (!lock || !this.latest || !(0,job_keeper/* isTtlWithheld */.K4)(this.step, this.latest))
            return;
        await lock.save(ledger.revision);
        await (0,job_keeper/* restoreTtl */.L4)(session, this.step, this.latest);
    }
    #reasons() {
        const { restartedBy, isAdopted } = this.step;
        return restartedBy.length > 0
            ? `restarts because ${restartedBy.join(' and ')} changed`
            : isAdopted
                ? 'adopted'
                : undefined;
    }
    async #reconsider(hasWaited) {
        const { session, knowledge, examination, observer } = this.#ground;
        const { resource, live, action, isProvisional, isAutoscaled } = this.step;
        const isFixed = action !== 'await' &&
            (resource.directives.mode === 'external' || (resource.directives.mode === 'create-only' && !isProvisional));
        if (isFixed)
            return;
        const examiner = new preflight_examiner/* Examiner */.o({ ...examination, session });
        const facts = await (0,preflight_facts/* gatherFacts */.p)(resource, knowledge);
        const mayDiffer = facts.config.size > 0 && (0,body/* usesConfigHash */.Pk)(resource);
        const differs = mayDiffer &&
            examiner.bodyFor(resource, action === 'create' ? undefined : live, facts, isAutoscaled).hash !== this.step.hash;
        if (!isProvisional && !differs && !(hasWaited && action !== 'none'))
            return;
        const address = (0,trial/* addressOf */.ci)(resource);
        let current = await session.cluster.get(address);
        if (!current && action === 'await') {
            this.activity = 'waiting for it to exist';
            current = await observer.until(() => observer.watch(address, undefined).objects.get(address.name), this.#ground.stopped);
        }
        // Whatever was still to come has come. The write itself waits out what lags.
        const outlook = {
            isNamespaceComing: false,
            isDefinitionChanging: false,
            usesSomethingNew: true,
            freesNodePort: () => Promise.resolve(true)
        };
        this.step = await examiner.examine({ ...resource, isServed: true }, current, facts, outlook);
    }
    /** Pods that needed a missing Secret started with the one that came, which is then no reason to restart them. */
    async #noteLateConfig() {
        const { session, ledger, examination } = this.#ground;
        const { resource, body, action } = this.step;
        const recorded = (0,config_hash/* recordedHashes */.PH)(body, examination.hashKey);
        const late = (0,pod_spec/* allConfigUsesOf */.TI)(body).filter((use) => !use.optional && recorded[(0,config_hash/* useName */.tx)(use)] === config_hash/* missing */.LO);
        if (late.length === 0 || (action === 'none' && ledger.inventory.get((0,identity/* keyOf */.TN)(resource.id))?.configSeen))
            return;
        const state = new live_state/* LiveState */.Y(session);
        const seen = await Promise.all(late.map(async (use) => [(0,config_hash/* useName */.tx)(use), (0,config_hash/* hashUse */.au)(use, await (0,preflight_facts/* readConfig */.X)(state, use.source), examination.hashKey)]));
        ledger.update(resource.key, { configSeen: Object.fromEntries(seen) });
    }
}

// EXTERNAL MODULE: ./src/cluster/logs.ts
var logs = __webpack_require__(5075);
// EXTERNAL MODULE: ./src/health/verdict.ts
var verdict = __webpack_require__(415);
// EXTERNAL MODULE: ./src/rollout/job-logs.ts
var job_logs = __webpack_require__(5864);
;// CONCATENATED MODULE: ./src/rollout/diagnosis.ts










const most = { causes: 5, events: 6 };
async function logsOf({ pod, log }, sentry, session) {
    if (!pod || !log)
        return undefined;
    const source = { namespace: sentry.object.metadata.namespace ?? '', pod, container: log.container };
    // The kubelet may have moved on by a restart since the verdict.
    for (const previous of [log.previous, !log.previous]) {
        const lines = await (0,logs/* tailLog */.px)(session.cluster.with({ attempts: 4 }), source, job_logs/* tailLines */.o, previous).catch((error) => {
            if ((0,api_error/* hasStatus */.Ro)(error, 403))
                (0,release_session/* warn */.R8)(session, `Without access to pod logs, they are not shown: ${error.message}`);
            return [];
        });
        if (lines.length > 0)
            return lines;
    }
    // Second best, because the kubelet may end a stream before the log's end.
    return sentry.logs?.tailOf(pod, log.container);
}
function nextCommand({ pod, log }, { id, type }) {
    const kubectl = id.namespace ? `kubectl -n ${id.namespace}` : 'kubectl';
    if (pod && log)
        return `${kubectl} logs ${pod} -c ${log.container}${log.previous ? ' --previous' : ''}`;
    const kind = (0,kinds/* isCustomResource */.iN)(id) ? `${type.plural}.${(0,identity/* groupOf */.F8)(id)}` : id.kind.toLowerCase();
    return `${kubectl} describe ${pod ? `pod ${pod}` : `${kind} ${id.name}`}`;
}
/** One line a reason. Those that an explanation already quotes are left out. */
function eventsOf(sentry, explanations) {
    const { scene, object } = sentry;
    const troubled = new Set(sentry.verdict.causes.map(({ pod }) => pod));
    const pods = (0,kinds/* isWorkload */.gv)(object) ? sentry.pods.filter(({ metadata }) => troubled.has(metadata.name)) : [];
    const sets = (0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.deployment) ? (scene.replicaSetsOf(object) ?? []) : [];
    const events = [...new Set([object, ...sets, ...pods])]
        .flatMap(scene.warningsOf)
        .sort((a, b) => (0,verdict/* timeOfEvent */.T)(a) - (0,verdict/* timeOfEvent */.T)(b));
    const said = explanations.map(({ text }) => text).join();
    const latest = new Map(events.map(({ reason, message = '' }) => [`${reason} ${message.slice(0, 12)}`, { reason, message: message.trim() }]));
    return [...latest.values()]
        .filter(({ message }) => !said.includes(message.slice(-40).replace(/\.$/, '')) && !/^Error: \w+$/.test(message))
        .slice(-most.events)
        .map(({ reason, message }) => `${reason}: ${message}`);
}
function headlineFor(sentry, session, isTimeout) {
    const { state } = sentry.judgement;
    const goal = sentry.logs ? 'complete' : 'become ready';
    if (state === 'failed')
        return `${sentry.subject} failed`;
    if (isTimeout)
        return `${sentry.subject} did not ${goal} within ${(0,wording/* formatDuration */.a3)(session.settings.timeout)}`;
    return state === 'hopeless' ? `${sentry.subject} will not ${goal}` : `${sentry.subject} is in trouble too`;
}
/** Collects why an object is not ready, while its pods are still there. */
async function diagnose(closing, resource, sentry, isTimeout) {
    const session = (0,release_session/* withSignal */.l_)(closing, (0,signals/* timeLimited */.gI)(10_000, 'The logs did not arrive.', closing.cluster.signal));
    const causes = sentry.verdict.causes.slice(0, most.causes);
    const unexplained = { key: '', text: `Last seen: ${sentry.progress}`, patienceMs: 0 };
    const lead = causes.find(({ pod }) => pod) ?? causes[0] ?? unexplained;
    const explanations = await Promise.all((causes.length > 0 ? causes : [unexplained]).map(async (cause) => ({
        text: (0,wording/* asSentence */.KG)(cause.text),
        logs: await logsOf(cause, sentry, session)
    })));
    return {
        headline: headlineFor(sentry, session, isTimeout),
        place: (0,problem/* placeOf */.$t)(resource.origin),
        explanations,
        events: eventsOf(sentry, explanations),
        nextCommand: nextCommand(lead, resource)
    };
}

;// CONCATENATED MODULE: ./src/rollout/rollout.ts


















const reminderMs = 10_000;
/** Executes a plan's steps as a graph: everything that is free runs at once. */
class Rollout {
    courses = new Map();
    #session;
    #plan;
    #lock;
    #names;
    #stop;
    #written = new Map();
    #ready = new Map();
    #problems = [];
    #stoppedJobs = new Set();
    constructor({ session, plan, state, observer, ledger, lock }) {
        const { settings } = session;
        const { graph, target, history, inventory, hashKey } = plan;
        this.#session = session;
        this.#plan = plan;
        this.#lock = lock;
        this.#names = new names/* Names */.f(target.resources);
        // A write that is under way is left to finish, so that a cleanup knows whether it happened.
        this.#stop = (0,signals/* scopeOf */.Od)(session.cluster.signal);
        const latest = (key) => Promise.resolve(this.courses.get(key)?.latest);
        const ground = {
            session,
            observer,
            ledger,
            lock,
            stopped: this.#stop.signal,
            examination: { session, state, target, history, inventory, hashKey },
            knowledge: { session, state, graph, names: this.#names, readyObject: latest, writtenObject: latest }
        };
        const needed = new Set([...graph.values()].flat().flatMap(({ on, until }) => (until === 'ready' ? on : [])));
        for (const step of plan.steps) {
            const { key, directives } = step.resource;
            const isAwaited = needed.has(key) ||
                directives.hook !== undefined ||
                (directives.wait && (settings.wait || target.occasion === 'delete'));
            this.courses.set(key, new Course(ground, step, isAwaited));
        }
    }
    /** True if every one of these steps was written and, where it is waited for, is ready. */
    async run(steps) {
        const courses = steps.flatMap(({ resource }) => this.courses.get(resource.key) ?? []);
        for (const course of courses)
            course.prepare();
        const reminder = setInterval(() => this.#remind(), reminderMs);
        try {
            const ends = courses.map(({ step: { resource }, isAwaited }) => this.#reach(resource.key, isAwaited ? 'ready' : 'written'));
            return (await Promise.all(ends)).every(Boolean) && (await this.#staysReady(courses));
        }
        finally {
            clearInterval(reminder);
        }
    }
    /** Text with its references filled in from the objects as they now are. */
    resolve(text) {
        const { namespace } = this.#session.release;
        return (0,deferred/* resolveDeferred */.MT)(text, (name) => this.courses.get(this.#names.find(name, namespace).key)?.latest).value;
    }
    summary() {
        const courses = [...this.courses.values()];
        const jobs = courses.flatMap((course) => {
            const { latest, step } = course;
            return latest && (0,kinds/* isKind */.VF)(latest, kinds/* Kind */.b8.job)
                ? [[step.resource.declaredName, (0,job_keeper/* jobOutput */.Lv)(latest, this.#stoppedJobs.has(course))]]
                : [];
        });
        return {
            resources: courses.map(({ step, state }) => (0,results/* stepResult */.G)(step, state)),
            jobs: Object.fromEntries(jobs),
            url: (0,address/* addressOf */.c)(courses.flatMap(({ step, latest }) => (step.resource.directives.mode === 'external' ? [] : (latest ?? []))))
        };
    }
    /** After a failure: says why, and then stops the Jobs that were given up on. */
    async explain() {
        const closing = (0,release_session/* forClosing */.hL)(this.#session);
        const reason = this.#session.cluster.signal.reason;
        const interruption = reason instanceof signals/* Interruption */._n ? reason : undefined;
        const isTimeout = interruption?.kind === 'timeout';
        const courses = [...this.courses.values()];
        const isTroubled = ({ state, sentry }) => state === 'failed' ||
            (state === 'pending' &&
                (isTimeout ||
                    (!interruption && (sentry?.verdict.causes.some(({ patienceMs }) => patienceMs < Infinity) ?? false))));
        const failures = await Promise.all(courses
            .filter(isTroubled)
            .toSorted((a, b) => Number(b.state === 'failed') - Number(a.state === 'failed'))
            .flatMap(({ step, sentry }) => (sentry ? diagnose(closing, step.resource, sentry, isTimeout) : [])));
        const problems = [...this.#problems];
        if (interruption && (!isTimeout || failures.length === 0))
            problems.unshift({ message: interruption.message });
        for (const { subject, activity, step, state } of isTimeout ? courses : []) {
            if (activity && state !== 'failed')
                problems.push({ message: `${subject} was still ${activity}.`, place: (0,problem/* placeOf */.$t)(step.resource.origin) });
        }
        const remarks = this.#lock && !this.#lock.lost.aborted ? await this.#settleJobs(closing, interruption) : [];
        return { problems, failures, remarks: [...remarks, ...this.#untouched()] };
    }
    async #settleJobs(closing, interruption) {
        const settle = async (course) => {
            const { latest, step, sentry, subject } = course;
            if (!latest || step.jobHash === undefined || !course.isAwaited || course.state === 'ready')
                return [];
            if ((0,health_job/* jobEnd */.$)(latest))
                return course.releaseTtl(closing).then(() => [], () => []);
            // A cancel, or another object's failure, is no reason to cut a migration off halfway.
            const runsOn = interruption?.kind === 'cancel' || (!interruption && course.state !== 'failed' && sentry?.hasRunningPod);
            if (runsOn)
                return [`${subject} is still running. The next deploy waits for it.`];
            if (!(await (0,job_keeper/* stopJob */.CC)(closing, step.resource, latest)))
                return [];
            this.#stoppedJobs.add(course);
            course.recordJob();
            return [`${subject} was stopped, so that it cannot run later.`];
        };
        return (await Promise.all([...this.courses.values()].map(settle))).flat();
    }
    #untouched() {
        const all = [...this.courses.values()];
        const skipped = all.filter(({ state, step }) => state === 'skipped' && step.change !== 'unchanged');
        const failed = all.filter(({ state }) => state === 'failed');
        const blockerOf = ({ step }) => {
            const reached = (0,explicit_edges/* reachableFrom */.im)(this.#plan.graph, [step.resource.key]);
            return failed.find((course) => reached.has(course.step.resource.key));
        };
        return [...Map.groupBy(skipped, (course) => (skipped.length > 500 ? undefined : blockerOf(course)))].map(([blocker, courses]) => {
            const why = blocker ? `because ${blocker.subject} failed` : 'because the deploy stopped first';
            return `Not touched, ${why}: ${(0,wording/* listSome */.XT)(courses.map(({ subject }) => subject), 8)}.`;
        });
    }
    #reach(key, until) {
        const course = this.courses.get(key);
        const written = (0,remembered/* remembered */.H)(this.#written, key, async () => {
            const edges = this.#plan.graph.get(key) ?? [];
            if (!(await Promise.all(edges.map((edge) => this.#reach(edge.on, edge.until)))).every(Boolean))
                return false;
            const hasWaited = edges.some(({ on, isExplicit }) => isExplicit && ((0,graph/* isBarrier */.ol)(on) || this.courses.get(on)?.step.action !== 'none'));
            return !course || this.#attempt(course, () => course.write(hasWaited).then(() => true));
        });
        if (until === 'written' || !course)
            return written;
        return (0,remembered/* remembered */.H)(this.#ready, key, async () => (await written) && this.#attempt(course, () => course.waitUntilReady()));
    }
    async #attempt(course, work) {
        if (this.#stop.signal.aborted)
            return false;
        try {
            if (await work())
                return true;
        }
        catch (error) {
            if (error instanceof signals/* Interruption */._n && error === this.#stop.signal.reason)
                return false;
            if (error === this.#session.cluster.signal.reason)
                return false;
            const isAboutObject = error instanceof problem/* Refusal */.P_ || error instanceof api_error/* ApiError */.hD;
            this.#problems.push(...(isAboutObject ? (0,rejection/* problemsFor */.a)(course.step.resource, error) : [{ message: (0,problem/* messageOf */.bD)(error) }]));
            // Nothing was changed by a write that the server refused.
            if (!course.object)
                course.step = { ...course.step, change: 'unchanged', restartedBy: [], overwrites: [] };
            course.state = 'failed';
        }
        if (this.#session.settings.failFast)
            this.#stop.abort();
        return false;
    }
    /** Green means that all are ready together, not that each once was. */
    async #staysReady(courses) {
        for (;;) {
            const relapsed = courses.filter(({ sentry }) => sentry && !sentry.logs && sentry.look() !== 'ready');
            if (relapsed.length === 0)
                return true;
            const ends = await Promise.all(relapsed.map((course) => this.#attempt(course, () => course.waitUntilReady())));
            if (!ends.every(Boolean))
                return false;
        }
    }
    #remind() {
        const busy = [...this.courses.values()].filter(({ state, activity }) => state === 'pending' || activity);
        const lines = busy.map(({ subject, sentry, activity }) => `${subject} (${activity ?? sentry?.verdict.summary})`);
        if (lines.length > 0)
            (0,release_session/* note */.N4)(this.#session, `Still waiting for ${(0,wording/* listSome */.XT)(lines, 10)}.`);
    }
}


/***/ }),

/***/ 1277:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  s: () => (/* binding */ Sentry)
});

// EXTERNAL MODULE: ./src/cluster/known-types.ts
var known_types = __webpack_require__(8069);
// EXTERNAL MODULE: ./src/health/assess.ts + 5 modules
var assess = __webpack_require__(8447);
;// CONCATENATED MODULE: ./src/health/judge.ts
/** Turns one object's verdicts, moment by moment, into a decision. It is told the time and reads no clock. */
class Judge {
    #since = new Map();
    consider(verdict, now) {
        const since = new Map();
        const hasLasted = (key, ms) => {
            since.set(key, this.#since.get(key) ?? now);
            return now - (since.get(key) ?? now) >= ms;
        };
        const { state, causes, hold, blocker } = verdict;
        const exhausted = causes.filter(({ key, patienceMs }) => hasLasted(`cause/${key}`, patienceMs));
        const isSettling = state === 'ready' && hold !== undefined && !hasLasted(`hold/${hold.key}`, hold.ms);
        const podToDelete = blocker && hasLasted(`blocker/${blocker.key}`, blocker.ms) ? blocker.pod : undefined;
        this.#since = since;
        if (state === 'pending' && exhausted.length > 0)
            return { state: 'hopeless', isSettling };
        return { state: isSettling ? 'pending' : state, isSettling, podToDelete };
    }
}

// EXTERNAL MODULE: ./src/health/pods.ts + 1 modules
var pods = __webpack_require__(7015);
// EXTERNAL MODULE: ./src/health/verdict.ts
var verdict = __webpack_require__(415);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/kinds.ts
var kinds = __webpack_require__(522);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
// EXTERNAL MODULE: ./src/preflight/trial.ts
var trial = __webpack_require__(3239);
// EXTERNAL MODULE: ./src/release/session.ts
var release_session = __webpack_require__(7297);
// EXTERNAL MODULE: ./src/rollout/job-logs.ts
var job_logs = __webpack_require__(5864);
;// CONCATENATED MODULE: ./src/rollout/sentry.ts












/** Keeps one object under watch, and says when it is ready or cannot be. */
class Sentry {
    subject;
    logs;
    object;
    verdict = (0,verdict/* pending */.Ub)('not seen yet');
    judgement = { state: 'pending', isSettling: false };
    #post;
    #address;
    #judge = new Judge();
    #unstuck = new Set();
    /** An object that is ready as it was read needs no watch. */
    #isWatched = false;
    #told = '';
    constructor(post, object) {
        this.#post = post;
        this.#address = (0,trial/* addressOf */.ci)(post.resource);
        this.object = object;
        this.subject = (0,identity/* displayName */.QC)(post.resource.id, post.session.release);
        if ((0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.job, kinds/* Kind */.b8.pod) && ((0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.job) || post.resource.directives.runsAlways)) {
            this.logs = new job_logs/* JobLogs */.D(post.session, this.subject);
        }
    }
    get progress() {
        const { summary, hold, causes } = this.verdict;
        if (this.judgement.isSettling)
            return `${summary}; watching it for ${(0,wording/* formatDuration */.a3)(hold?.ms ?? 0)}`;
        const trouble = causes.find(({ key, text }) => !key.startsWith('running/') || text.includes('probe'));
        return trouble ? `${summary}. ${trouble.text}` : summary;
    }
    get scene() {
        return this.#post.observer.sceneFor(this.#post.isFresh);
    }
    get pods() {
        const { scene, object } = this;
        if ((0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.pod))
            return [object];
        const owners = (0,kinds/* isKind */.VF)(object, kinds/* Kind */.b8.deployment) ? (scene.replicaSetsOf(object) ?? []) : [object];
        return owners.flatMap((owner) => scene.podsOf(owner) ?? []);
    }
    get hasRunningPod() {
        return this.pods.some((pod) => (0,pods/* isRunning */.W_)(pod) && !pod.metadata.deletionTimestamp);
    }
    /** Resolves once the object is ready, has failed, or (with `fail-fast`) is hopeless. */
    async wait(signal) {
        const { session, observer } = this.#post;
        const isReady = await observer.until(() => {
            const state = this.look();
            if (state === 'ready' || state === 'failed' || (state === 'hopeless' && session.settings.failFast))
                return state === 'ready';
            if (this.progress !== this.#told)
                session.tell({ type: 'waiting', subject: this.subject, text: (this.#told = this.progress) });
            return undefined;
        }, signal);
        await this.logs?.close();
        if (this.#told !== '' || !isReady)
            session.tell({ type: 'settled', subject: this.subject, isReady, text: this.verdict.summary });
        this.#told = '';
        return isReady;
    }
    look() {
        const { observer, resource, isFresh } = this.#post;
        const { object, isGone } = this.#isWatched
            ? observer.latest(this.#address, this.object)
            : { object: this.object, isGone: false };
        const scene = observer.sceneFor(isFresh);
        this.object = object;
        this.verdict = (0,assess/* assess */.n)(object, resource.directives, scene);
        const denial = this.#isWatched ? observer.watch(this.#address, object).denial : undefined;
        const hasEnded = this.logs && this.verdict.state !== 'pending';
        if ((isGone && !hasEnded) || (denial && this.verdict.state === 'pending')) {
            const text = denial ?? 'Someone deleted it, or removed its tags, during the deploy';
            this.verdict = (0,verdict/* failed */.gz)('lost from sight', [{ key: 'gone', text, patienceMs: verdict/* Patience */.i3.none }]);
        }
        else if (!scene.isComplete && !hasEnded)
            this.verdict = (0,verdict/* pending */.Ub)(this.verdict.summary);
        this.judgement = this.#judge.consider(this.verdict, performance.now());
        if (this.logs && (this.#isWatched || isFresh))
            this.logs.follow(this.pods);
        if (this.judgement.podToDelete)
            void this.#unstick(this.judgement.podToDelete);
        if (this.judgement.state !== 'ready' && !this.#isWatched) {
            this.#isWatched = true;
            observer.watch(this.#address, object);
        }
        return this.judgement.state;
    }
    async #unstick({ metadata: { name, uid, namespace = '' } }) {
        const { session, mayRepair, resource } = this.#post;
        if (!mayRepair || resource.directives.mode === 'external' || this.#unstuck.has(name))
            return;
        this.#unstuck.add(name);
        try {
            await session.cluster.delete({ type: known_types/* knownTypes */.t.pod, namespace, name }, uid, 'Background');
            (0,release_session/* warn */.R8)(session, `Deleted Pod/${name}: it is a broken pod of an old revision, and ${this.subject} was stuck waiting for it.`);
        }
        catch (error) {
            (0,release_session/* warn */.R8)(session, `${this.subject} is stuck on Pod/${name} of an old revision. Delete that pod by hand: ${(0,problem/* messageOf */.bD)(error)}`);
        }
    }
}


/***/ }),

/***/ 6854:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Ly: () => (/* binding */ waitUntilGone),
/* harmony export */   M9: () => (/* binding */ write),
/* harmony export */   _g: () => (/* binding */ stubOf),
/* harmony export */   cN: () => (/* binding */ propagationFor)
/* harmony export */ });
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(7598);
/* harmony import */ var node_crypto__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_crypto__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var p_retry__WEBPACK_IMPORTED_MODULE_12__ = __webpack_require__(4995);
/* harmony import */ var _cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4165);
/* harmony import */ var _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8069);
/* harmony import */ var _health_verdict_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(415);
/* harmony import */ var _model_field_path_js__WEBPACK_IMPORTED_MODULE_10__ = __webpack_require__(885);
/* harmony import */ var _model_identity_js__WEBPACK_IMPORTED_MODULE_11__ = __webpack_require__(8507);
/* harmony import */ var _model_kinds_js__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(522);
/* harmony import */ var _model_tags_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(3552);
/* harmony import */ var _plan_managers_js__WEBPACK_IMPORTED_MODULE_6__ = __webpack_require__(7527);
/* harmony import */ var _preflight_make_plan_js__WEBPACK_IMPORTED_MODULE_7__ = __webpack_require__(2337);
/* harmony import */ var _preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__ = __webpack_require__(3239);
/* harmony import */ var _release_session_js__WEBPACK_IMPORTED_MODULE_9__ = __webpack_require__(7297);













/** The least that names an object, for an apply that claims few fields or none. */
function stubOf({ apiVersion, kind, metadata: { name, namespace, uid } }) {
    // With its UID, the apply fails rather than create the object anew.
    return { apiVersion, kind, metadata: { name, namespace, uid } };
}
/** Foreground makes a workload outlast its pods, at the price of a wait for the garbage collector. */
function propagationFor(object) {
    const isIdle = (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_10__/* .valueAt */ .fK)(object, 'spec', 'replicas') === 0 && (0,_health_verdict_js__WEBPACK_IMPORTED_MODULE_3__/* .isObserved */ .XJ)(object) && !(0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_10__/* .valueAt */ .fK)(object, 'status', 'replicas');
    return (0,_model_kinds_js__WEBPACK_IMPORTED_MODULE_4__/* .isWorkload */ .gv)(object) && !isIdle ? 'Foreground' : 'Background';
}
async function waitUntilGone({ session, observer }, address, object) {
    await observer.until(() => observer.latest(address, object).isGone || undefined, session.cluster.signal);
}
async function absorb(cluster, address, known) {
    let live = known;
    while (live && (0,_plan_managers_js__WEBPACK_IMPORTED_MODULE_6__/* .hasPredecessors */ .xc)(live)) {
        // Replacing the resourceVersion with the one that was read makes the patch conditional.
        const patched = await cluster
            .patch(address, [
            { op: 'replace', path: '/metadata/managedFields', value: (0,_plan_managers_js__WEBPACK_IMPORTED_MODULE_6__/* .absorbPredecessors */ .eP)(live) },
            { op: 'replace', path: '/metadata/resourceVersion', value: live.metadata.resourceVersion }
        ])
            .catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(404, 409));
        if (patched)
            return patched;
        live = await cluster.get(address);
    }
    return live;
}
/** What an apply cannot do by itself. */
async function prepareUpdate(cluster, step, known) {
    const address = (0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .addressOf */ .ci)(step.resource);
    const live = await absorb(cluster, address, known);
    if (!live)
        return;
    if (step.isAutoscaled && (0,_plan_managers_js__WEBPACK_IMPORTED_MODULE_6__/* .holdsReplicasAlone */ .bQ)(live)) {
        // Unforced: a conflict means that the autoscaler has just taken the field itself.
        const claim = { ...stubOf(live), spec: { replicas: (0,_model_field_path_js__WEBPACK_IMPORTED_MODULE_10__/* .valueAt */ .fK)(live, 'spec', 'replicas') } };
        await cluster.apply(address, claim, { manager: _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .replicasManager */ .fg, force: false }).catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(409));
    }
    if ((0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .needsStrategyReset */ .y1)(live, step.body)) {
        await cluster.patch(address, { spec: { strategy: { type: 'Recreate', rollingUpdate: null } } }, _model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .fieldManager */ .wM);
        await absorb(cluster, address, (await cluster.get(address)) ?? live);
    }
}
/** The old Service gets another port, and so keeps its address and its load balancer until it is pruned. */
async function vacateNodePort({ session }, holder, port) {
    const path = `/spec/ports/${(0,_preflight_make_plan_js__WEBPACK_IMPORTED_MODULE_7__/* .nodePortsOf */ .ux)(holder).indexOf(port)}/nodePort`;
    const address = { type: _cluster_known_types_js__WEBPACK_IMPORTED_MODULE_2__/* .knownTypes */ .t.service, namespace: holder.metadata.namespace ?? '', name: holder.metadata.name };
    const patch = [
        { op: 'test', path, value: port },
        { op: 'replace', path, value: port + (0,node_crypto__WEBPACK_IMPORTED_MODULE_0__.randomInt)(-300, 300) }
    ];
    // A port that is taken or out of range leaves the first in place, and the caller comes back.
    await session.cluster.patch(address, patch).catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(404, 422));
}
async function send(writing, step, body) {
    const { cluster, release } = writing.session;
    const address = (0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .addressOf */ .ci)(step.resource);
    if (step.action === 'patch')
        return cluster.apply(address, body, { manager: (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .patchManager */ .SA)(release), force: true });
    if (step.action === 'tag') {
        const { labels, annotations } = (0,_model_tags_js__WEBPACK_IMPORTED_MODULE_5__/* .withTags */ .SG)(body, release).metadata;
        return cluster.patch(address, { metadata: { labels, annotations } });
    }
    if (step.resource.directives.mode !== 'create-only')
        return cluster.apply(address, body, { force: true });
    // Only a POST is sure not to overwrite a password that someone has just created.
    const object = (await cluster.create(address, body).catch((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .ignoring */ .O_)(409))) ?? (await cluster.get(address));
    if (!object)
        throw new Error('It was created and deleted at the same time.');
    return object;
}
/** Carries out one step, and returns the object as the server now has it. */
async function write(writing, step, body) {
    const { session } = writing;
    const { cluster } = session;
    const { resource, live, action } = step;
    const address = (0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .addressOf */ .ci)(resource);
    const subject = (0,_model_identity_js__WEBPACK_IMPORTED_MODULE_11__/* .displayName */ .QC)(resource.id, session.release);
    if (live && (action === 'replace' || action === 'create')) {
        const lingering = live.metadata.deletionTimestamp
            ? live
            : await cluster.delete(address, live.metadata.uid, propagationFor(live));
        if (lingering) {
            session.tell({ type: 'waiting', subject, text: 'waiting until the old one is gone' });
            await waitUntilGone(writing, address, lingering);
        }
    }
    const started = performance.now();
    let lastError;
    const mayHeal = async (error) => {
        const isEarly = performance.now() - started < 10_000;
        const port = (0,_preflight_trial_js__WEBPACK_IMPORTED_MODULE_8__/* .takenNodePort */ .t$)(error);
        const holder = port === undefined ? undefined : await writing.findPortHolder(port);
        if (port && holder)
            await vacateNodePort(writing, holder, port);
        if ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .isWebhookDown */ .OJ)(error) && !lastError)
            (0,_release_session_js__WEBPACK_IMPORTED_MODULE_9__/* .note */ .N4)(session, `${subject} waits for a webhook: ${error.message}`);
        // A new CRD, Role or default service account takes a moment to be seen everywhere.
        const isLagging = (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .hasStatus */ .Ro)(error, 404) ||
            ((0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .hasStatus */ .Ro)(error, 403) && !(0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .isDenied */ .GZ)(error) && /not found|status unknown for quota/.test(error.message));
        lastError = error;
        return (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .isWebhookDown */ .OJ)(error) || (isEarly && (isLagging || port !== undefined || (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .hasStatus */ .Ro)(error, 409)));
    };
    const attempt = async () => {
        if (live && action === 'apply')
            await prepareUpdate(cluster, step, live);
        return send(writing, step, body);
    };
    return (0,p_retry__WEBPACK_IMPORTED_MODULE_12__/* ["default"] */ .Ay)(attempt, {
        retries: Infinity,
        minTimeout: 50,
        maxTimeout: 1000,
        signal: cluster.signal,
        shouldRetry: ({ error }) => mayHeal(error)
    }).catch((error) => {
        throw cluster.signal.aborted && (0,_cluster_api_error_js__WEBPACK_IMPORTED_MODULE_1__/* .isWebhookDown */ .OJ)(lastError) ? lastError : error;
    });
}


/***/ }),

/***/ 4427:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {


// EXPORTS
__webpack_require__.d(__webpack_exports__, {
  z: () => (/* binding */ namedInputs)
});

// UNUSED EXPORTS: inputs

// EXTERNAL MODULE: ./src/model/image.ts
var model_image = __webpack_require__(1444);
// EXTERNAL MODULE: ./node_modules/parse-duration/index.js + 1 modules
var parse_duration = __webpack_require__(7595);
// EXTERNAL MODULE: ./src/model/identity.ts
var identity = __webpack_require__(8507);
// EXTERNAL MODULE: ./src/model/problem.ts
var problem = __webpack_require__(8734);
// EXTERNAL MODULE: ./src/model/wording.ts
var wording = __webpack_require__(1017);
;// CONCATENATED MODULE: ./src/settings/values.ts




const values_text = (value) => value;
function optional(parse) {
    return (value, env) => (value === '' ? undefined : parse(value, env));
}
function oneOf(...choices) {
    return (value) => {
        const choice = choices.find((known) => known === value.toLowerCase());
        if (choice)
            return choice;
        throw new problem/* Refusal */.P_(`"${value}" is not one of ${choices.join(', ')}.${(0,problem/* didYouMean */.au)(value, choices)}`);
    };
}
const flag = (value, env) => oneOf('true', 'false')(value, env) === 'true';
function wholeNumber(least) {
    return (value) => {
        if (/^\d{1,9}$/.test(value) && Number(value) >= least)
            return Number(value);
        throw new problem/* Refusal */.P_(`"${value}" is not a whole number of ${least} or more.`);
    };
}
const duration = (value) => {
    // The library reads nearly any text as some duration, and a bare number as milliseconds.
    if (/^(\d+(\.\d+)? ?(ms|s|m|h|d|w) ?)+$/.test(value))
        return (0,parse_duration/* default */.A)(value) ?? 0;
    const hint = /^[\d.]+$/.test(value)
        ? `has no unit. Write ${value}s or ${value}m`
        : 'is not a duration. Write 90s, 5m or 1h30m';
    throw new problem/* Refusal */.P_(`"${value}" ${hint}.`);
};
const timeLimit = (value, env) => {
    const ms = Math.ceil(duration(value, env));
    if (ms > 0 && ms <= 7 * 24 * 3600_000)
        return ms;
    throw new problem/* Refusal */.P_(`"${value}" must be more than zero and at most 7d.`);
};
function matching(pattern, rule) {
    return (value) => {
        if (pattern.test(value))
            return value;
        throw new problem/* Refusal */.P_(`"${value}" is not allowed. ${rule}`);
    };
}
const list = (value) => (0,wording/* splitLines */.uz)(value)
    .map((line) => line.trim().replace(/^-\s+/, ''))
    .filter((line) => line !== '' && !line.startsWith('#'));
function listOf(parse) {
    return (value, env) => list(value, env).map((item) => parse(item, env));
}
/** The item is never quoted in the error, because a stray line may be part of a secret. */
const pairs = (value, env) => list(value, env).map((item, index) => {
    const [, key, rest = ''] = /^([^=\s]+)\s*=\s*(.*)$/.exec(item) ?? [];
    if (key)
        return [key, rest];
    throw new problem/* Refusal */.P_(`item ${index + 1} is not key=value. Write one key=value a line.`);
});
const labels = (value, env) => {
    const word = '[A-Za-z0-9]([\\w.-]{0,61}[A-Za-z0-9])?';
    const rule = 'It may have up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end.';
    const key = matching(new RegExp(`^([a-z0-9.-]{1,253}/)?${word}$`), rule);
    const content = matching(new RegExp(`^(${word})?$`), rule);
    return Object.fromEntries(pairs(value, env).map(([name, label]) => [key(name, env), content(label, env)]));
};
/** `NAME=value`, or a bare `NAME` for the environment's. Like `pairs`, it never quotes an item. */
const namedValues = (value, env) => {
    const values = new Map();
    const items = list(value, env).map((item) => /^([A-Za-z_][\w.-]*)\s*(?:=\s*(.*))?$/.exec(item));
    for (const [index, item] of items.entries()) {
        const [, name, given] = item ?? [];
        if (name === undefined) {
            throw new problem/* Refusal */.P_(`item ${index + 1} is neither NAME=value nor NAME. For a value of several lines, put it in env and list only its NAME.`);
        }
        const found = given ?? (Object.hasOwn(env, name) ? env[name] : undefined);
        if (found !== undefined)
            values.set(name, found);
    }
    return values;
};
const allOrNames = (value, env) => {
    if (/^(true|false)$/i.test(value))
        return flag(value, env);
    return list(value.replaceAll(',', '\n'), env).map((item) => {
        const name = (0,identity/* parseObjectName */.ye)(item);
        if (name)
            return name;
        throw new problem/* Refusal */.P_(`"${item}" is neither true, false nor Kind/name.`);
    });
};

;// CONCATENATED MODULE: ./src/settings/inputs.ts


const dnsLabel = '[a-z0-9]([a-z0-9-]*[a-z0-9])?';
const releaseName = matching(new RegExp(`^(?=.{1,53}$)${dnsLabel}(\\.${dnsLabel})*$`), 'Use up to 53 lower-case letters, digits, "-" and ".", with a letter or digit at each end.');
const namespaceName = matching(new RegExp(`^(?=.{1,63}$)${dnsLabel}$`), 'Use up to 63 lower-case letters, digits and "-", with a letter or digit at each end.');
const toggle = (byDefault, description) => ({
    description,
    parse: flag,
    default: String(byDefault),
    cli: 'switch'
});
/** The one list of inputs. action.yml, docs/reference.md, the command line's flags and Settings all come from it. */
const inputs = {
    command: {
        description: 'What to do: `deploy` (install or upgrade), `rollback`, `uninstall`, `status` or `sweep`.',
        parse: oneOf('deploy', 'rollback', 'uninstall', 'status', 'sweep'),
        default: 'deploy',
        cli: 'absent'
    },
    dryRun: toggle(false, 'Check everything and show the plan with its diff. Writes nothing and waits for nothing.'),
    release: {
        description: 'The name of the release, up to 53 characters. Required, except for `sweep`, which it narrows.',
        parse: optional(releaseName)
    },
    namespace: {
        description: "Holds the history, and objects that name no namespace. By default the context's, else `default`.",
        parse: optional(namespaceName)
    },
    createNamespace: toggle(false, 'Create the namespace if it is missing.'),
    kubeconfig: {
        description: "The text of a kubeconfig, plain or base64 (on the command line, its path). By default `KUBECONFIG`, then `~/.kube/config`, then the pod's service account.",
        parse: optional(values_text)
    },
    context: { description: 'The kubeconfig context. By default the current one.', parse: optional(values_text) },
    githubToken: {
        description: 'The token for comments, Deployments and pull request states.',
        parse: optional(values_text),
        cli: 'absent'
    },
    manifests: {
        description: 'A list of files, folders, globs, `!` exclusions, kustomize folders and URLs (with an optional `#sha256=…`).',
        parse: list,
        cli: 'repeated'
    },
    chart: {
        description: 'A Helm chart: a path, an `oci://` address, or a name in `chart-repo`. May be combined with `manifests`.',
        parse: optional(values_text)
    },
    chartRepo: { description: "The address of the chart's repository.", parse: optional(values_text) },
    chartVersion: { description: "The chart's version. By default the latest.", parse: optional(values_text) },
    values: { description: 'A list of values files for the chart.', parse: list, cli: 'repeated' },
    set: { description: 'A list of `key=value` for the chart.', parse: pairs, cli: 'repeated' },
    vars: {
        description: 'A list of `NAME=value`, or a bare `NAME` for the value in the environment. Used as `${vars.NAME}`.',
        parse: namedValues,
        cli: 'repeated'
    },
    secrets: {
        description: 'Like `vars` (on the command line, bare names only). Used as `${secrets.NAME}`, in Secrets alone.',
        parse: namedValues,
        cli: 'repeated'
    },
    images: {
        description: 'A list of `repository:tag`, `repository@digest` or `old-repository=new-reference`. One that matches nothing is an error.',
        parse: listOf(model_image/* parseImageRule */.Dy),
        cli: 'repeated'
    },
    imagePullSecrets: {
        description: 'A list of Secret names to add to every pod template.',
        parse: list,
        cli: 'repeated'
    },
    labels: {
        description: "A list of `key=value` for every object's own metadata. Selectors and pod templates are left alone.",
        parse: labels,
        cli: 'repeated'
    },
    notes: { description: 'Text to show after success. It may hold references.', parse: values_text },
    description: { description: 'One line to keep in the history.', parse: optional(values_text) },
    wait: toggle(true, 'Wait until every object is ready. With `false`, only explicit dependencies are waited for, and pruning is left to the next run that waits.'),
    timeout: {
        description: 'The limit for the whole command, such as `90s`, `5m` or `1h30m`. Waiting for the lock, and undoing a failure, each get the same time again.',
        parse: timeLimit,
        default: '10m'
    },
    failFast: toggle(true, 'Stop as soon as a rollout cannot succeed.'),
    stableFor: {
        description: 'How long new pods must stay ready without a restart. By default `5s` where a container has no readiness probe, else `0s`.',
        parse: optional(duration)
    },
    cleanupOnFail: toggle(false, 'After a failure, delete what this run created, and nothing else.'),
    rollbackOnFailure: toggle(false, 'After a failure, restore the last good revision and wait for it. With none, act as `cleanup-on-fail`.'),
    adopt: toggle(false, "Take over unowned objects, and a release that only Helm has written. Never another release's objects."),
    prune: toggle(true, 'Delete what left the manifests, after the rest is ready.'),
    allowDataLoss: {
        description: '`true`, or a list of `Kind/name`: lets protected objects, such as claims and Namespaces, be deleted.',
        parse: allOrNames,
        default: 'false',
        cli: 'repeated'
    },
    historyMax: {
        description: 'How many revisions to keep; `0` keeps all. The last good one is always kept.',
        parse: wholeNumber(0),
        default: '10'
    },
    revision: {
        description: 'The revision for `rollback` or `status`. `rollback` defaults to the latest good one that is not the current one and was not itself rolled back from.',
        parse: optional(wholeNumber(1))
    },
    expectPlan: {
        description: 'The `plan-digest` of a dry run. The command is refused if it would now do anything else. Empty is an error, so that a miswired gate stays shut.',
        parse: values_text,
        default: 'none'
    },
    preview: {
        ...toggle(false, 'Deploy the pull request as release `RELEASE-pr-N`, in a namespace of that name unless `namespace` is set. Removes it when the pull request is closed.'),
        cli: 'absent'
    },
    allowForkPreview: {
        ...toggle(false, "Let `preview` deploy a fork's pull request in a run that holds this repository's secrets."),
        cli: 'absent'
    },
    pullRequest: {
        description: "The pull request's number. By default the event's, or the commit's.",
        parse: optional(wholeNumber(1)),
        cli: 'absent'
    },
    previewTtl: {
        description: 'Makes `sweep` also remove previews that were not deployed for this long, such as `7d`.',
        parse: optional(duration),
        cli: 'absent'
    },
    comment: {
        description: 'Keep one comment per release on the pull request: `true`, `false`, or `with-logs` to add pod log lines.',
        parse: oneOf('true', 'false', 'with-logs'),
        default: 'true',
        cli: 'absent'
    },
    environment: {
        description: 'Record a GitHub Deployment in this environment. A preview adds `-pr-N`.',
        parse: optional(values_text),
        cli: 'absent'
    },
    url: {
        description: 'The address to show. It may hold references. By default from the Ingress, HTTPRoute or load balancer.',
        parse: optional(values_text)
    }
};
const namedInputs = Object.entries(inputs).map(([key, input]) => ({
    ...input,
    key: key,
    name: key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
}));


/***/ }),

/***/ 775:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   s: () => (/* binding */ readSettings)
/* harmony export */ });
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(8734);
/* harmony import */ var _inputs_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(4427);


function contradictions(settings) {
    const { command, chart } = settings;
    const hasChartInput = settings.chartRepo ?? settings.chartVersion ?? settings.values[0] ?? settings.set[0];
    const rules = [
        [!settings.release && command !== 'sweep', 'Input release is required. Give the release a name, such as "shop".'],
        [
            command === 'deploy' && settings.manifests.length === 0 && !chart && !settings.preview,
            'There is nothing to deploy. Set manifests or chart.'
        ],
        [hasChartInput && !chart, 'Inputs chart-repo, chart-version, values and set need chart.'],
        [
            settings.revision && command !== 'rollback' && command !== 'status',
            `Input revision is for rollback and status, not for ${command}.`
        ],
        [
            settings.expectPlan === '',
            'Input expect-plan is empty. Check that the planning job passes on its plan-digest output, or remove the input.'
        ],
        [
            settings.expectPlan !== 'none' && (command === 'status' || command === 'sweep'),
            `Input expect-plan is for deploy, rollback and uninstall, not for ${command}.`
        ],
        [
            settings.wait && command !== 'status' && (settings.stableFor ?? 0) >= settings.timeout,
            'Input stable-for must be shorter than timeout, or no deploy could pass.'
        ]
    ];
    return rules.filter(([broken]) => broken).map(([, message]) => message);
}
/** `given` maps input names, as users write them, to their text. */
function readSettings(given, env) {
    const names = _inputs_js__WEBPACK_IMPORTED_MODULE_1__/* .namedInputs */ .z.map(({ name }) => name);
    const problems = [...given.keys()]
        .filter((name) => !names.includes(name))
        .map((name) => ({ message: `There is no input ${name}. Did you mean ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .nearest */ .pA)(name, names)}?` }));
    const values = {};
    for (const input of _inputs_js__WEBPACK_IMPORTED_MODULE_1__/* .namedInputs */ .z) {
        const typed = given.get(input.name)?.trim();
        // An expression that comes out empty means "the default", except at the gate.
        const text = (input.key === 'expectPlan' ? (typed ?? input.default) : typed || input.default) ?? '';
        try {
            values[input.key] = input.parse(text, env);
        }
        catch (error) {
            problems.push({ message: `Input ${input.name}: ${(0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .messageOf */ .bD)(error)}` });
        }
    }
    (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .refuseIfAny */ .Yb)(problems);
    const settings = values;
    (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_0__/* .refuseIfAny */ .Yb)(contradictions(settings).map((message) => ({ message })));
    return settings;
}


/***/ }),

/***/ 6109:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   Gu: () => (/* binding */ readTextFile),
/* harmony export */   NP: () => (/* binding */ exclusionTest),
/* harmony export */   WB: () => (/* binding */ readWorkspaceFolder),
/* harmony export */   lY: () => (/* binding */ findFiles),
/* harmony export */   pS: () => (/* binding */ shownPath)
/* harmony export */ });
/* harmony import */ var node_buffer__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(4573);
/* harmony import */ var node_buffer__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_buffer__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(3024);
/* harmony import */ var node_fs__WEBPACK_IMPORTED_MODULE_1___default = /*#__PURE__*/__webpack_require__.n(node_fs__WEBPACK_IMPORTED_MODULE_1__);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(6760);
/* harmony import */ var node_path__WEBPACK_IMPORTED_MODULE_2___default = /*#__PURE__*/__webpack_require__.n(node_path__WEBPACK_IMPORTED_MODULE_2__);
/* harmony import */ var tinyglobby__WEBPACK_IMPORTED_MODULE_4__ = __webpack_require__(3382);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(8734);
/* harmony import */ var _model_text_file_js__WEBPACK_IMPORTED_MODULE_5__ = __webpack_require__(7913);






const kustomizationNames = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const isManifestName = (path) => /\.(ya?ml|json)$/i.test(path);
const isInside = (path, folder) => path === folder || path.startsWith(folder + node_path__WEBPACK_IMPORTED_MODULE_2__.sep);
/** Relative to the working directory where it lies inside, as file annotations need. */
function shownPath(path) {
    const inside = (0,node_path__WEBPACK_IMPORTED_MODULE_2__.relative)('.', path);
    return (inside.startsWith('..') || (0,node_path__WEBPACK_IMPORTED_MODULE_2__.isAbsolute)(inside) ? path : inside || '.').replaceAll(node_path__WEBPACK_IMPORTED_MODULE_2__.sep, '/');
}
function glob(pattern, cwd = '.') {
    const paths = (0,tinyglobby__WEBPACK_IMPORTED_MODULE_4__/* .globSync */ .AZ)(pattern, { cwd, absolute: true, onlyFiles: false, expandDirectories: false });
    return paths.map((path) => (0,node_path__WEBPACK_IMPORTED_MODULE_2__.resolve)(path)).sort();
}
function inFolder(folder, isExcluded, trail = []) {
    const real = (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.realpathSync)(folder);
    if (isExcluded(folder) || trail.includes(real))
        return [];
    const kustomization = kustomizationNames.map((name) => (0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(folder, name)).find((path) => (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)(path));
    if (kustomization && !isExcluded(kustomization))
        return [{ path: kustomization, kind: 'kustomization' }];
    if ((0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(folder, 'Chart.yaml'))) {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`${shownPath(folder)} is a Helm chart. Give it as the chart input, or leave it out with !${shownPath(folder)}.`);
    }
    return glob('*', folder).flatMap((path) => {
        if ((0,node_fs__WEBPACK_IMPORTED_MODULE_1__.statSync)(path).isDirectory())
            return inFolder(path, isExcluded, [...trail, real]);
        return isManifestName(path) && !isExcluded(path) ? [{ path, kind: 'found' }] : [];
    });
}
function missing(item) {
    const parent = (0,node_path__WEBPACK_IMPORTED_MODULE_2__.dirname)(item);
    const siblings = (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)(parent) ? glob('*', parent).map((path) => (0,node_path__WEBPACK_IMPORTED_MODULE_2__.basename)(path)) : [];
    const hint = /[\s,]/.test(item)
        ? ' Write one path a line.'
        : (0,_model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .didYouMean */ .au)((0,node_path__WEBPACK_IMPORTED_MODULE_2__.basename)(item), siblings) || ' Was the repository checked out?';
    return new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`Input manifests: ${item} does not exist.${hint}`);
}
function exclusionTest(patterns) {
    const excluded = patterns.flatMap((pattern) => ((0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)(pattern) ? (0,node_path__WEBPACK_IMPORTED_MODULE_2__.resolve)(pattern) : glob(pattern)));
    return (path) => excluded.some((folder) => isInside(path, folder));
}
/** The files and kustomizations that one item of `manifests` stands for. An item that finds none is a mistake. */
function findFiles(item, isExcluded) {
    const isPath = (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.existsSync)(item);
    if (!isPath && !(0,tinyglobby__WEBPACK_IMPORTED_MODULE_4__/* .isDynamicPattern */ .ey)(item))
        throw missing(item);
    const all = (isPath ? [(0,node_path__WEBPACK_IMPORTED_MODULE_2__.resolve)(item)] : glob(item)).flatMap((path) => {
        if ((0,node_fs__WEBPACK_IMPORTED_MODULE_1__.statSync)(path).isDirectory())
            return inFolder(path, isExcluded);
        if (isExcluded(path))
            return [];
        if (kustomizationNames.includes((0,node_path__WEBPACK_IMPORTED_MODULE_2__.basename)(path)))
            return [{ path, kind: 'kustomization' }];
        return isPath || isManifestName(path) ? [{ path, kind: isPath ? 'named' : 'found' }] : [];
    });
    if (all.length === 0 && !(isPath && isExcluded((0,node_path__WEBPACK_IMPORTED_MODULE_2__.resolve)(item)))) {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`Input manifests: ${item} matches no .yaml, .yml or .json file. Check the path and the exclusions.`);
    }
    // A glob that catches a kustomization also catches its parts, which only kustomize should read.
    const kustomized = all.filter(({ kind }) => kind === 'kustomization').map(({ path }) => (0,node_path__WEBPACK_IMPORTED_MODULE_2__.dirname)(path));
    return all.filter(({ path, kind }) => kind === 'kustomization' || !kustomized.some((folder) => isInside(path, folder)));
}
function readBytes(path, budget) {
    const stats = (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.statSync)(path, { throwIfNoEntry: false });
    if (!stats?.isFile())
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`${shownPath(path)} does not exist, or is not a file. Check the path.`);
    budget.spend(stats.size, shownPath(path));
    return (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.readFileSync)(path);
}
function readTextFile(path, budget) {
    return (0,_model_text_file_js__WEBPACK_IMPORTED_MODULE_5__/* .decodeText */ .g)(readBytes(path, budget));
}
/** For `filesFrom`. A manifest may come from a pull request, so it cannot reach the runner's other files. */
function readWorkspaceFolder(folder, budget) {
    const workspace = (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.realpathSync)('.');
    const check = (path) => {
        const real = (0,node_fs__WEBPACK_IMPORTED_MODULE_1__.realpathSync)(path);
        if (isInside(real, workspace) && !isInside(real, (0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(workspace, '.git')))
            return;
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`filesFrom: ${shownPath(path)} lies outside the workspace. Use a folder of the repository.`);
    };
    if (!(0,node_fs__WEBPACK_IMPORTED_MODULE_1__.statSync)(folder, { throwIfNoEntry: false })?.isDirectory()) {
        throw new _model_problem_js__WEBPACK_IMPORTED_MODULE_3__/* .Refusal */ .P_(`filesFrom: the folder ${folder} does not exist. Give its path from the repository's root.`);
    }
    check(folder);
    const files = {};
    for (const name of (0,tinyglobby__WEBPACK_IMPORTED_MODULE_4__/* .globSync */ .AZ)('**', { cwd: folder }).sort()) {
        check((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(folder, name));
        const bytes = readBytes((0,node_path__WEBPACK_IMPORTED_MODULE_2__.join)(folder, name), budget);
        // A shell chokes on a byte order mark and on Windows line ends.
        files[name] = (0,node_buffer__WEBPACK_IMPORTED_MODULE_0__.isUtf8)(bytes) && !bytes.includes(0) ? (0,_model_text_file_js__WEBPACK_IMPORTED_MODULE_5__/* .decodeText */ .g)(bytes).replaceAll('\r\n', '\n') : bytes;
    }
    return files;
}


/***/ }),

/***/ 5993:
/***/ ((__unused_webpack_module, __webpack_exports__, __webpack_require__) => {

/* harmony export */ __webpack_require__.d(__webpack_exports__, {
/* harmony export */   m: () => (/* binding */ runProgram)
/* harmony export */ });
/* harmony import */ var node_child_process__WEBPACK_IMPORTED_MODULE_0__ = __webpack_require__(1421);
/* harmony import */ var node_child_process__WEBPACK_IMPORTED_MODULE_0___default = /*#__PURE__*/__webpack_require__.n(node_child_process__WEBPACK_IMPORTED_MODULE_0__);
/* harmony import */ var _model_limits_js__WEBPACK_IMPORTED_MODULE_1__ = __webpack_require__(817);
/* harmony import */ var _model_object_js__WEBPACK_IMPORTED_MODULE_3__ = __webpack_require__(7278);
/* harmony import */ var _model_problem_js__WEBPACK_IMPORTED_MODULE_2__ = __webpack_require__(8734);




/** Runs a program without a shell, and without the action's inputs, which hold secrets. */
function runProgram(command, args, { env, signal, whenMissing }) {
    const options = { env: (0,_model_object_js__WEBPACK_IMPORTED_MODULE_3__/* .omit */ .cJ)(env, (name) => name.startsWith('INPUT_')), signal, maxBuffer: _model_limits_js__WEBPACK_IMPORTED_MODULE_1__/* .limits */ .F.bytes };
    return new Promise((resolve, reject) => {
        const child = (0,node_child_process__WEBPACK_IMPORTED_MODULE_0__.execFile)(command, args, { ...options, killSignal: 'SIGKILL' }, (error, stdout, stderr) => {
            if (signal.aborted)
                reject(signal.reason);
            else if (error?.code === 'ENOENT')
                reject(new _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_(whenMissing));
            else if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') {
                reject(new _model_problem_js__WEBPACK_IMPORTED_MODULE_2__/* .Refusal */ .P_(`${command} printed more than ${_model_limits_js__WEBPACK_IMPORTED_MODULE_1__/* .limits */ .F.bytes / _model_limits_js__WEBPACK_IMPORTED_MODULE_1__/* .MiB */ .l} MiB. Split the release.`));
            }
            else
                resolve({ succeeded: !error, stdout, stderr: stderr || (typeof error?.code === 'string' ? error.message : '') });
        });
        child.stdin?.end();
    });
}


/***/ })

};
