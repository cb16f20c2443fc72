/** A shell command that runs until the test calls `release`. */
export const hold = 'until [ -e /tmp/go ]; do sleep 0.2; done'

export const release = (box, target, container = 'app') =>
  box.kubectl('exec', target, '-c', container, '--', 'touch', '/tmp/go')
