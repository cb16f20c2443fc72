// What scripts/test loads into Node's start-up snapshot: built-in modules alone, and only those that Node supports there.
const names = 'assert crypto diagnostics_channel dns fs/promises net os querystring stream timers/promises util v8 zlib'
for (const name of names.split(' ')) process.getBuiltinModule(name)
