/** What may stand right before a name although it looks like a part of it: `%40`, `\n`, `${HOST:-` and `mysql -h`. */
const leads = ['%[\\da-f]{2}', '\\\\[nrt]', '\\$\\{\\w{1,99}:?-', '(?:^|\\s)-[a-z]']

/** Where a host's name can begin. */
export const nameStart = `(?<=^|[^\\w\\\\-]|${leads.join('|')})(?<!\\$\\{)`

/** Where it has ended: a dot may close a sentence, but no label follows. */
export const nameEnd = '(?![\\w-]|\\\\?\\.[a-z\\d])'

/** Finds `db.production.svc`, and a bare `db.production` that is no file's name. Gives the Service, then the namespace. */
export const serviceNamePattern = new RegExp(
  `${nameStart}([a-z][a-z\\d-]{0,62})\\.([a-z\\d][a-z\\d-]{0,62})(?:(?=\\.svc(?![\\w-])|:\\d)|(?<!(?:^|[^/])/[\\w.-]{1,200})${nameEnd})`,
  'gi'
)
