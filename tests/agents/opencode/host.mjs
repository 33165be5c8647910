// Stands in for OpenCode: loads a plugin, calls its hooks with the steps on stdin, and prints what they did.
import fs from "node:fs"

const [pluginPath] = process.argv.slice(2)
const source = fs.readFileSync(pluginPath).toString("base64")
const { Tacitlint } = await import(`data:text/javascript;base64,${source}`)

const seen = { outputs: [], refusals: [], toasts: [] }
const client = {
  session: { get: async () => ({ data: {} }) },
  tui: { showToast: async ({ body }) => seen.toasts.push(body.message) },
}
const hooks = await Tacitlint({ client, directory: process.cwd() })
for (const { hook, input, output } of JSON.parse(fs.readFileSync(0, "utf8"))) {
  await hooks[hook](input, output).catch((error) => seen.refusals.push(error.message))
  seen.outputs.push(output)
}
await hooks.dispose()
console.log(JSON.stringify(seen))
