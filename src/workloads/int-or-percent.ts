/** The pods that a field such as `maxSurge: 25%` or `minAvailable: 2` stands for. */
export function podsFor(intOrPercent: number | string, total: number, round: (pods: number) => number): number {
  return typeof intOrPercent === 'number' ? intOrPercent : round((parseInt(intOrPercent) * total) / 100)
}
