/** Where a host's name can begin: not inside a word, but after an escape such as `%40`. */
export const nameStart = '(?<=^|[^\\w-]|%[\\da-f]{2})'

/** Where it has ended: a dot may close a sentence, but no label follows. */
export const nameEnd = '(?![\\w-]|\\\\?\\.[a-z\\d])'

/** Finds `db.production.svc`, and a bare `db.production` that is no file's name. Gives the Service, then the namespace. */
export const serviceNamePattern = new RegExp(
  `${nameStart}([a-z][a-z\\d-]{0,62})\\.([a-z\\d][a-z\\d-]{0,62})(?:(?=\\.svc(?![\\w-])|:\\d)|(?<!(?:^|[^/])/[\\w.-]{1,200})${nameEnd})`,
  'gi'
)
