import type { Progress } from '../model/progress.ts'
import { link, prose } from '../report/markdown-text.ts'
import { releaseMarkdown } from '../report/markdown.ts'
import type { Ask } from './ask.ts'
import { Comment } from './comment.ts'
import { pullRequestOfCommit } from './pull-requests.ts'
import type { ReleaseKey } from './release-key.ts'

export type DisplacedRollout = Extract<Progress, { type: 'displaced' }>

/** Ends the comment that says "Paused", unless it is on `ownPullRequest`, where this run's report takes its place. */
export async function closeDisplacedComment(
  ask: Ask,
  key: ReleaseKey,
  { revision, commit, isAborted, description }: DisplacedRollout,
  { ownPullRequest, runUrl }: { ownPullRequest?: number; runUrl?: string }
): Promise<void> {
  if (!commit) return
  const markdown = [
    `⏹️ **${isAborted ? 'Aborted' : 'Replaced'}** ${releaseMarkdown(key.release.name, key.destination)} · revision ${revision} · ${prose(commit.slice(0, 7))}`,
    prose(`${description}. It can no longer be promoted.`),
    runUrl && link('The run that ended it', runUrl)
  ]
  await ask("The paused rollout's comment could not be closed", 'pull-requests: write', async (api) => {
    const number = (await pullRequestOfCommit(api, commit))?.number
    if (number && number !== ownPullRequest)
      await new Comment(api, number, key).write(markdown.filter(Boolean).join('\n\n'), 'if-present')
  })
}
