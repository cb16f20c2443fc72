import type { HttpTest, PrometheusTest } from '../model/check.ts'
import { listAt, textAt, valueAt } from '../model/field-path.ts'
import { jsonIn } from '../model/json.ts'
import { isFields } from '../model/object.ts'
import type { Reply } from './reply.ts'

/** What one answer means. `text` continues a sentence that starts with the request. */
export interface Judgement {
  passed: boolean
  text: string
  answer?: string
  isFinal?: boolean
}

export function judgeHttp({ status: wanted, contains }: HttpTest, { status, text, isCut }: Reply): Judgement {
  if (wanted === undefined ? status < 200 || status > 299 : status !== wanted) {
    const hint = status >= 300 && status < 400 ? ' (redirects are not followed)' : ''
    return { passed: false, text: `answered ${status}, not ${wanted ?? '2xx'}${hint}`, answer: text }
  }
  if (contains === undefined || text.includes(contains)) return { passed: true, text: `answered ${status}` }
  return {
    passed: false,
    text: `answered ${status} without "${contains}"${isCut ? ' in its first MiB' : ''}`,
    answer: text
  }
}

interface Sample {
  value: number
  labels: string
}

function samplesOf(data: unknown): Sample[] {
  const toNumber = (pair: unknown): number => Number(textAt(pair, 1)?.replace('Inf', 'Infinity'))
  if (textAt(data, 'resultType') === 'scalar') return [{ value: toNumber(valueAt(data, 'result')), labels: '' }]
  return listAt(data, 'result').map((series) => {
    const metric = valueAt(series, 'metric')
    const labels = Object.entries(isFields(metric) ? metric : {}).map(
      ([key, value]) => `${key}=${JSON.stringify(value)}`
    )
    return { value: toNumber(valueAt(series, 'value')), labels: labels.length > 0 ? ` for {${labels.join(', ')}}` : '' }
  })
}

/** Every series must be within the bounds. */
export function judgePrometheus({ min = -Infinity, max = Infinity }: PrometheusTest, reply: Reply): Judgement {
  if (reply.isCut) return { passed: false, text: 'gave more than 1 MiB. Aggregate it, as with sum or max' }
  const body = jsonIn(reply.text)
  const error = textAt(body, 'error')
  if (textAt(body, 'errorType') === 'bad_data')
    return { passed: false, text: 'was refused', answer: error, isFinal: true }
  if (reply.status !== 200 || textAt(body, 'status') !== 'success')
    return { passed: false, text: `answered ${reply.status} with no result`, answer: error ?? reply.text }
  const type = textAt(body, 'data', 'resultType')
  if (type !== 'vector' && type !== 'scalar')
    return { passed: false, text: 'gave a range or a string. Make it give numbers, as with rate', isFinal: true }

  const samples = samplesOf(valueAt(body, 'data'))
  const bad =
    samples.find(({ value }) => value < min || value > max) ?? samples.find(({ value }) => Number.isNaN(value))
  if (bad) {
    const why = bad.value < min ? `below the min of ${min}` : bad.value > max ? `above the max of ${max}` : 'no data'
    return { passed: false, text: `gave ${bad.value}${bad.labels}, which is ${why}` }
  }
  if (samples.length === 0) return { passed: false, text: 'gave no data' }
  const values = samples.map(({ value }) => value).sort((a, b) => a - b)
  return { passed: true, text: `gave ${[...new Set([values[0], values.at(-1)])].join(' to ')}` }
}
