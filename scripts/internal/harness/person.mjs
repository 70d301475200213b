// Gives the headless profile a person to ask: each approval is put to the Go side.

/**
 * @typedef {{ callId?: string, reason?: string }} ApprovalRequest
 * @param {{ on(event: string, listener: (request: ApprovalRequest) => Promise<string>): void }} ctx
 * @param {{ url: string }} config
 */
export function apply(ctx, config) {
  ctx.on('approval/request', async ({ callId, reason }) => {
    const response = await fetch(config.url, { method: 'POST', body: JSON.stringify({ callId, reason }) })
    return response.text()
  })
}
