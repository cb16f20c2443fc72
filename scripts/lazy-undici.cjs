// Stands in for undici in the bundle (see "paths" in tsconfig.json). @actions/core imports it for a feature that is
// not used here, and loading it takes a tenth of a run that changes nothing. This way only a request to GitHub does.
const undici = () => require('undici/index.js')

module.exports = {
  get ProxyAgent() {
    return undici().ProxyAgent
  },
  get fetch() {
    return undici().fetch
  },
}
