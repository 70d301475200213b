// The browser half: the form above the composer, the receipt in the tool's row, and the Secrets page.
// Values stay in memory until they are posted, and never enter an attribute or the browser's storage.

/**
 * @typedef {(key: string, values?: Record<string, string | number>) => string} Translate
 * @typedef {{name: string, description?: string, exists: boolean}} Field
 * @typedef {{callId: string, purpose: string, path: string, fields: Field[]}} Form
 * @typedef {{name: string, path: string, missing: boolean, tooShort: boolean, common: boolean, problem?: string}} Entry
 * @typedef {{
 *   createElement(type: unknown, props?: object | null, ...children: unknown[]): unknown,
 *   useState<T>(initial: T): [T, (next: T) => void],
 *   useRef<T>(initial: T): {current: T},
 *   useId(): string,
 *   useEffect(effect: () => void | (() => void), inputs: unknown[]): void,
 * }} React
 */

;/** @type {any} */ (window).__ModuleLoader__.load({ id: 'dsh-secrets', factory(/** @type {(name: 'react') => React} */ load) {
  const { createElement: h, useEffect, useId, useRef, useState } = load('react')
  const POLL_MS = 700

  const words = {
    en: {
      title: 'The agent asks for secrets', purpose: 'Its reason', file: 'File', promise: 'The model never sees these values.',
      keep: 'Leave blank to keep the current value', save: 'Save', saveAnyway: 'Save anyway', cancel: 'Cancel', clear: 'Clear',
      lines: '{count} lines pasted',
      short: 'Under {count} characters, so it cannot be hidden in output.',
      dollar: 'Holds a $, which dotenv-expand and some frameworks replace.',
      commonWord: 'A common word, so it will be blanked wherever it appears in output.',
      waiting: 'Waiting for {names}', saved: 'Saved {names} to {path}', user: 'Cancelled: {names}', timeout: 'Timed out: {names}',
      nav: 'Secrets', intro: 'The agent can use these values, but not see them. They are not shown here either.',
      none: 'Nothing is managed yet. The agent asks when it needs a key, and "secrets adopt" protects a .env that you already have.',
      missing: 'No value in the file', tooShort: 'Too short to redact', common: 'A common word',
      stop: 'Stop managing', remove: 'Delete from file', confirm: 'Delete {name}',
      after: 'A value that you stop managing stays hidden, and its file guarded, until DSH restarts.',
    },
    zh: {
      title: '智能体请求密钥', purpose: '用途', file: '保存到', promise: '模型不会看到这些值。',
      keep: '留空则保留当前值', save: '保存', saveAnyway: '仍然保存', cancel: '取消', clear: '清除',
      lines: '已粘贴 {count} 行',
      short: '少于 {count} 个字符，无法在输出中隐藏。',
      dollar: '含有 $，dotenv-expand 和部分框架会将其展开。',
      commonWord: '这是常见单词，输出中所有出现它的地方都会被隐藏。',
      waiting: '等待填写 {names}', saved: '已将 {names} 保存到 {path}', user: '已取消：{names}', timeout: '已超时：{names}',
      nav: '密钥', intro: '智能体可以使用这些值，但看不到它们。此处也不会显示。',
      none: '还没有受管理的密钥。智能体需要时会向你请求；已有的 .env 可用“secrets adopt”保护。',
      missing: '文件中没有值', tooShort: '太短，无法脱敏', common: '常见单词',
      stop: '停止管理', remove: '从文件中删除', confirm: '删除 {name}',
      after: '停止管理后，在 DSH 重启之前，该值仍会被隐藏，其文件仍受保护。',
    },
  }

  const style = `
    .secrets { color: var(--dsw-alias-label-primary); font-size: 13px; line-height: 20px; overflow-wrap: anywhere }
    .secrets, .secrets * { box-sizing: border-box }
    .secrets h2 { margin: 0; font-size: 15px; font-weight: 600 }
    .secrets p { margin: 0 }
    .secrets code { font-family: var(--ds-font-family-code); font-size: 12px }
    .secrets button { flex: none; padding: 4px 12px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 16px; background: none; color: inherit; font: inherit; cursor: pointer }
    .secrets button:hover { background: var(--dsw-alias-interactive-bg-hover) }
    .secrets button:disabled { opacity: .5; cursor: default }
    .secrets button[type=submit] { border-color: transparent; background: var(--dsw-alias-button-primary-fill); color: var(--dsw-alias-label-primary-foreground) }
    .secrets input { flex: 1; min-width: 0; padding: 6px 10px; border: 1px solid var(--dsw-alias-border-l3); border-radius: 8px; background: var(--dsw-alias-bg-base); color: inherit; font: inherit }
    .secrets :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: 1px }
    .secrets-stack { display: flex; flex-direction: column; gap: 10px }
    .secrets-line { display: flex; align-items: center; gap: 8px }
    .secrets label + .secrets-line { margin: 3px 0 }
    .secrets-wide { flex: 1; min-width: 0 }
    .secrets-form { width: 100%; max-width: var(--dsh-composer-card-max-width); max-height: 60vh; margin: 0 auto 8px; padding: 14px 16px; overflow-y: auto;
      border: 1px solid var(--dsw-alias-border-l2); border-radius: 16px; background: var(--dsw-alias-bg-layer-1) }
    .secrets-entry { padding-top: 10px; border-top: 1px solid var(--dsw-alias-border-l2) }
    .secrets-quiet, .secrets.secrets-quiet { color: var(--dsw-alias-label-secondary) }
    .secrets-warning { color: var(--dsw-alias-state-warn-primary) }
    .secrets .secrets-error, .secrets.secrets-error { color: var(--dsw-alias-state-error-primary) }`

  /**
   * @param {string} route
   * @param {object} body
   * @returns {Promise<any>}
   */
  async function post(route, body) {
    const response = await fetch(`api/dsh-secrets.${route}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
    const answer = await response.json().catch(() => ({}))
    if (!response.ok) throw new Error(answer.error ?? `HTTP ${response.status}`)
    return answer
  }

  /** @returns {[attempt: (work: () => Promise<unknown>) => void, busy: boolean, alert: unknown]} */
  function useAttempt() {
    const [busy, setBusy] = useState(false)
    const [error, setError] = useState('')
    const attempt = (/** @type {() => Promise<unknown>} */ work) => {
      setBusy(true)
      setError('')
      work().catch(cause => setError(cause.message)).finally(() => setBusy(false))
    }
    return [attempt, busy, error && h('p', { className: 'secrets-error', role: 'alert' }, error)]
  }

  /** @param {{field: Field, first: boolean, minLength: number, common: boolean, values: Map<string, string>, changed(): void, t: Translate}} props */
  function Input({ field, first, minLength, common, values, changed, t }) {
    const id = useId()
    const input = useRef(/** @type {HTMLInputElement | null} */ (null))
    const [shape, setShape] = useState({ lines: 0, short: false, dollar: false })
    const take = (/** @type {string} */ value) => {
      values.set(field.name, value)
      setShape({ lines: value.trim().split('\n').length, short: value !== '' && [...value.trim()].length < minLength, dollar: value.includes('$') })
      changed()
    }
    const replace = (/** @type {string} */ value) => {
      take(value)
      if (input.current) input.current.value = ''
      input.current?.focus()
    }
    const pasted = shape.lines > 1
    const warnings = [shape.short && t('short', { count: minLength }), shape.dollar && t('dollar'), common && t('commonWord')]
    return h('div', null,
      h('label', { htmlFor: id }, h('code', null, field.name), field.description && h('span', { className: 'secrets-quiet' }, ` · ${field.description}`)),
      h('div', { className: 'secrets-line' },
        h('input', {
          id, ref: input, type: 'password', autoComplete: 'off', spellCheck: false, 'data-secret': field.name, 'aria-describedby': `${id}-notes`,
          // Taking the focus from a half-typed prompt would put the rest of it in here.
          autoFocus: first && !(/** @type {HTMLInputElement | null} */ (document.activeElement))?.value,
          required: !field.exists && !pasted, readOnly: pasted,
          placeholder: pasted ? t('lines', { count: shape.lines }) : field.exists ? t('keep') : '',
          onInput: () => take(input.current?.value ?? ''),
          // A password field would drop the line breaks of a PEM key.
          onPaste: (/** @type {ClipboardEvent} */ event) => {
            const text = event.clipboardData?.getData('text') ?? ''
            if (!text.trim().includes('\n')) return
            event.preventDefault()
            replace(text)
          },
        }),
        pasted && h('button', { type: 'button', onClick: () => replace('') }, t('clear'))),
      h('p', { id: `${id}-notes`, className: 'secrets-warning', 'aria-live': 'polite' }, warnings.filter(Boolean).join(' ')))
  }

  /** @param {{form: Form, minLength: number, sessionId: string, close(): void, t: Translate}} props */
  function Card({ form, minLength, sessionId, close, t }) {
    const values = useRef(/** @type {Map<string, string>} */ (new Map())).current
    const [common, setCommon] = useState(/** @type {string[]} */ ([]))
    const [attempt, busy, alert] = useAttempt()
    const about = { sessionId, callId: form.callId }
    const onSubmit = (/** @type {Event} */ event) => {
      event.preventDefault()
      attempt(async () => {
        const answer = await post('submit', { ...about, values: Object.fromEntries(values), careful: common.length === 0 })
        if (answer.common) setCommon(answer.common)
        else close()
      })
    }
    return h('form', { className: 'secrets secrets-form secrets-stack', 'aria-label': t('title'), onSubmit },
      h('div', null,
        h('h2', null, t('title')),
        h('p', null, h('span', { className: 'secrets-quiet' }, `${t('purpose')}: `), form.purpose),
        h('p', null, h('span', { className: 'secrets-quiet' }, `${t('file')}: `), h('code', null, form.path))),
      form.fields.map((field, i) => h(Input, {
        key: field.name, field, first: i === 0, minLength, values, t, common: common.includes(field.name), changed: () => setCommon([]),
      })),
      alert,
      h('div', { className: 'secrets-line' },
        h('p', { className: 'secrets-quiet secrets-wide' }, t('promise')),
        h('button', { type: 'button', disabled: busy, onClick: () => attempt(() => post('cancel', about).then(close)) }, t('cancel')),
        h('button', { type: 'submit', disabled: busy }, t(common.length > 0 ? 'saveAnyway' : 'save'))))
  }

  /**
   * The host says which form is open, so a logged call that never ran shows none, and a reload brings it back.
   * @param {{sessionId: string, useSessions(pick: (state: any) => boolean): boolean, t: Translate}} props
   */
  function Dock({ sessionId, useSessions, t }) {
    const running = useSessions(state => state.byId[sessionId]?.running === true)
    const nothing = { forms: /** @type {Form[]} */ ([]), minLength: 0 }
    const [open, setOpen] = useState(nothing)
    useEffect(() => {
      setOpen(nothing)
      if (!running) return undefined
      let live = true
      // After a failed request the form stays, with what has been typed.
      const poll = () => document.hidden || post('describe', { sessionId }).then(answer => live && setOpen(answer), () => {})
      const timer = setInterval(poll, POLL_MS)
      poll()
      return () => {
        live = false
        clearInterval(timer)
      }
    }, [sessionId, running])
    const [form] = open.forms
    return form ? h(Card, { key: form.callId, form, minLength: open.minLength, sessionId, t, close: () => setOpen(nothing) }) : null
  }

  /** @param {string | undefined} text */
  function parse(text) {
    try {
      return JSON.parse(text ?? '') ?? {}
    } catch {
      return {} // arguments that are still streaming, or an error's text
    }
  }

  /** @param {{block: any, cwd?: string, t: Translate}} props */
  function Receipt({ block, cwd, t }) {
    const settled = 'kind' in block
    const names = [parse(settled ? block.call?.argsRaw : block.argsRaw).names].flat().join(', ')
    const text = settled ? block.content.map((/** @type {{text?: string}} */ part) => part.text).join('') : ''
    const { status, reason, path = '' } = parse(text)
    const key = !settled ? 'waiting' : status === 'provided' ? 'saved' : status === 'cancelled' && reason
    const short = cwd && path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path
    return h('p', { className: `secrets secrets-receipt ${key ? 'secrets-quiet' : 'secrets-error'}` }, `${t('nav')} · `, key ? t(key, { names, path: short }) : text)
  }

  /** @param {{entry: Entry, busy: boolean, remove(deleteFromFile: boolean): void, t: Translate}} props */
  function Row({ entry, busy, remove, t }) {
    const [asking, setAsking] = useState(false)
    const flag = /** @type {const} */ (['missing', 'tooShort', 'common']).find(key => entry[key])
    const button = (/** @type {string} */ label, /** @type {() => void} */ onClick, className = '') =>
      h('button', { type: 'button', disabled: busy, onClick, className, 'aria-label': `${label} (${entry.name})` }, label)
    return h('div', { className: 'secrets-entry secrets-line', 'data-secret-entry': entry.name },
      h('div', { className: 'secrets-wide' },
        h('code', null, entry.name), (entry.problem || flag) && h('span', { className: 'secrets-warning' }, ` · ${entry.problem ?? t(flag ?? '')}`),
        h('p', { className: 'secrets-quiet' }, entry.path)),
      // Cancel takes the place of the button that was pressed, so a double click deletes nothing.
      asking ? button(t('confirm', { name: entry.name }), () => remove(true), 'secrets-error') : button(t('stop'), () => remove(false)),
      button(t(asking ? 'cancel' : 'remove'), () => setAsking(!asking)))
  }

  /** @param {{t: Translate}} props */
  function Settings({ t }) {
    const [entries, setEntries] = useState(/** @type {Entry[] | undefined} */ (undefined))
    const [attempt, busy, alert] = useAttempt()
    const load = async () => setEntries((await post('list', {})).entries ?? [])
    useEffect(() => attempt(load), [])
    return h('section', { className: 'secrets secrets-stack' },
      h('h2', null, t('nav')),
      h('p', { className: 'secrets-quiet' }, t(entries?.length === 0 ? 'none' : 'intro')),
      alert,
      entries?.map(entry => h(Row, {
        key: `${entry.name} ${entry.path}`, entry, busy, t,
        remove: (/** @type {boolean} */ deleteFromFile) => attempt(() => post('remove', { path: entry.path, name: entry.name, deleteFromFile }).then(load)),
      })),
      h('p', { className: 'secrets-quiet secrets-entry' }, t('after')))
  }

  return {
    inject: ['slots', 'locale'],
    apply(/** @type {any} */ ctx) {
      ctx.effect(() => ctx.locale.register('secrets', words))
      ctx.effect(() => {
        const sheet = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: style }))
        return () => sheet.remove()
      })
      const add = (/** @type {string} */ name, /** @type {object} */ options, /** @type {unknown} */ view) =>
        ctx.slots.inject(name, () => ctx.slots.register({ name, locale: 'secrets', ...options }, view))
      add('conversation.input.dock', { id: 'secrets', order: 0 }, Dock)
      add('tool.call.toolview', { key: 'request_secret' }, Receipt)
      add('settings.section', { id: 'secrets', order: 50, label: () => ctx.locale.bind('secrets')('nav') }, Settings)
    },
  }
} })
