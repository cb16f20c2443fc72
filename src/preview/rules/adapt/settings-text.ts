import { mapStrings, type FieldPath } from '../../../model/field-path.ts'
import { fromBase64, toBase64 } from '../../../model/json.ts'
import { isKind, Kind } from '../../../model/kinds.ts'
import type { KubeObject } from '../../../model/object.ts'

/** These name another object, a file or an image, even where they look like a host. */
const nameFields =
  /^(apiVersion|apiGroups?|group|kind|image|key|path|subPath|mountPath|namespace|name|(generate|secret|claim|credential|service|serviceAccount|storageClass)Name)$/

const labelFields: unknown[] = ['labels', 'matchLabels', 'matchExpressions', 'selector', 'nodeSelector']

const isName = (path: FieldPath): boolean =>
  path.some((step) => labelFields.includes(step)) ||
  nameFields.test(path.findLast((step) => typeof step === 'string') ?? '')

/** A copy with each text that may hold an address passed through `replace`, that of a Secret's data too. */
export function mapSettings(object: KubeObject, replace: (text: string, path: FieldPath) => string): KubeObject {
  return mapStrings(object, (text, path) => {
    const [section, key] = path
    // A pull secret's hosts are registries, which images name too.
    if (section === 'binaryData' || key === '.dockerconfigjson') return text
    if (section !== 'data' && section !== 'stringData') return isName(path) ? text : replace(text, path)
    if (section === 'stringData' || !isKind(object, Kind.secret)) return replace(text, path)
    const plain = fromBase64(text)
    const replaced = plain.includes('\ufffd') ? plain : replace(plain, path)
    return replaced === plain ? text : toBase64(replaced)
  })
}
