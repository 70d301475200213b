// The browser half: the branch pill in the conversation's header, and its menu.
// Names and titles are only ever text nodes and titles. The host limits the requests to GitHub.

/**
 * @typedef {(key: string, values?: Record<string, string | number>) => string} Translate
 * @typedef {{number: number, title: string, isDraft: boolean, reviewDecision: string, checks: string, url: string}} Pull
 * @typedef {{branch: string, detached: boolean, pr: Pull | null, lookup: string}} Head
 * @typedef {{name: string, upstream: string, ahead: number, behind: number, gone: boolean}} Branch
 * @typedef {{modified: number, branches: Branch[]}} Listing
 * @typedef {{error: string, detail?: string, files?: string[], count?: number}} Refusal
 * @typedef {{
 *   createElement(type: unknown, props?: object | null, ...children: unknown[]): unknown,
 *   useState<T>(initial: T): [T, (next: T) => void],
 *   useRef<T>(initial: T): {current: T},
 *   useId(): string,
 *   useEffect(effect: () => void | (() => void), inputs: unknown[]): void,
 * }} React
 */

;/** @type {any} */ (window).__ModuleLoader__.load({ id: 'dsh-github-toolkit', factory(/** @type {(name: 'react') => React} */ load) {
  const { createElement: h, useEffect, useId, useRef, useState } = load('react')
  const POLL_MS = 2000
  const PENDING_MS = 500
  const MOST_ROWS = 200
  const MENU_WIDTH = 340

  const words = {
    en: {
      branch: 'Branch {name}', detached: 'Detached at {name}', menu: 'Switch branch', filter: 'Filter branches', loading: 'Loading…',
      nothing: 'No local branch matches', more: '{count} more; type to narrow the list', modified: 'Files with uncommitted changes: {count}',
      working: 'The agent is working; a switch changes its files too.',
      ahead: '{count} ahead of {upstream}', behind: '{count} behind {upstream}', gone: 'upstream gone',
      pull: 'Pull request #{number}', draft: 'Draft', approved: 'Approved', changes_requested: 'Changes requested', review_required: 'Review required',
      passing: 'Checks passing', failing: 'Checks failing', pending: 'Checks running',
      failed: 'GitHub did not answer, so the pull request may be missing or out of date.', 'no-token': 'Log in to GitHub to see pull requests.',
      'dirty-tree': 'Not switched: commit or stash these changes first.',
      'would-overwrite': 'Not switched: that branch would overwrite local files. Move them first.',
      'operation-in-progress': 'Not switched: finish or abort this first.',
      'loose-commits': 'Not switched: no branch holds this commit. Create one for it first.',
      'other-worktree': 'Not switched: another worktree has that branch checked out.',
      'read-only': 'Not switched: this conversation is read-only.',
      'untrusted-caller': 'Not switched: DSH cannot tell that the request came from its own page.',
      'unknown-workspace': 'DSH does not know this conversation’s folder.', 'not-a-repository': 'This folder is not a git repository.',
      'invalid-branch-name': 'Not switched: git does not allow that name.', 'unknown-branch': 'Not switched: that branch no longer exists.',
      'list-failed': 'The branches could not be listed.', 'switch-failed': 'git could not switch.', unreachable: 'DSH did not answer.',
    },
    zh: {
      branch: '分支 {name}', detached: '游离于 {name}', menu: '切换分支', filter: '筛选分支', loading: '加载中…',
      nothing: '没有匹配的本地分支', more: '还有 {count} 个，输入以筛选', modified: '{count} 个文件有未提交的更改',
      working: '智能体正在工作，切换分支也会改变它的文件。',
      ahead: '领先 {upstream} {count} 个提交', behind: '落后 {upstream} {count} 个提交', gone: '上游已删除',
      pull: '拉取请求 #{number}', draft: '草稿', approved: '已批准', changes_requested: '需要修改', review_required: '等待审查',
      passing: '检查通过', failing: '检查失败', pending: '检查进行中',
      failed: 'GitHub 没有响应，拉取请求可能缺失或已过时。', 'no-token': '登录 GitHub 后可查看拉取请求。',
      'dirty-tree': '未切换：请先提交或贮藏这些更改。',
      'would-overwrite': '未切换：该分支会覆盖本地文件，请先移走它们。',
      'operation-in-progress': '未切换：请先完成或中止此操作。',
      'loose-commits': '未切换：此提交不在任何分支上，请先为它创建分支。',
      'other-worktree': '未切换：该分支已在另一个工作树中检出。',
      'read-only': '未切换：此会话为只读模式。',
      'untrusted-caller': '未切换：DSH 无法确认请求来自它自己的页面。',
      'unknown-workspace': 'DSH 不知道此会话的文件夹。', 'not-a-repository': '此文件夹不是 git 仓库。',
      'invalid-branch-name': '未切换：git 不允许该名称。', 'unknown-branch': '未切换：该分支已不存在。',
      'list-failed': '无法列出分支。', 'switch-failed': 'git 无法切换分支。', unreachable: 'DSH 没有响应。',
    },
  }

  const style = `
    .ghpill { display: inline-flex; align-items: stretch; min-width: 0; height: 32px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 18px;
      color: var(--dsw-alias-label-primary); font-size: 13px; line-height: 20px }
    .ghpill, .ghpill * { box-sizing: border-box }
    .ghpill svg { flex: none }
    .ghpill p { margin: 0 }
    .ghpill a { color: inherit; text-decoration: none }
    .ghpill :focus-visible { outline: 2px solid var(--dsw-alias-state-business-primary); outline-offset: -1px }
    .ghpill-part { display: flex; align-items: center; gap: 5px; min-width: 0; padding: 0 11px; border: 0; border-radius: 17px; background: none; color: inherit; font: inherit; white-space: nowrap }
    button.ghpill-part { max-width: min(240px, 24vw); cursor: pointer }
    button.ghpill-part:has(+ .ghpill-part) { border-radius: 17px 0 0 17px }
    .ghpill-part + .ghpill-part { flex: none; border-left: 1px solid var(--dsw-alias-border-l2); border-radius: 0 17px 17px 0 }
    button.ghpill-part:hover, .ghpill [href]:hover, .ghpill [aria-expanded=true].ghpill-part, .ghpill [aria-selected=true] { background: var(--dsw-alias-interactive-bg-hover) }
    .ghpill-name { flex: 1; min-width: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; unicode-bidi: isolate }
    .ghpill-menu { position: fixed; inset: auto; width: min(${MENU_WIDTH}px, 100vw - 16px); max-height: calc(100vh - 72px); margin: 0; padding: 4px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px;
      background: var(--dsw-specific-menu, var(--dsw-alias-bg-layer-1)); box-shadow: var(--dsw-shadow-lv3); color: inherit; overflow-wrap: anywhere; white-space: normal }
    .ghpill-card { display: block; padding: 8px 10px; border-radius: 8px }
    .ghpill-facts { display: flex; flex-wrap: wrap; gap: 0 12px; margin-top: 2px; font-size: 12px }
    .ghpill-facts > span { display: inline-flex; align-items: center; gap: 4px }
    .ghpill input { display: block; width: calc(100% - 8px); margin: 4px; padding: 5px 8px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 8px; background: none; color: inherit; font: inherit }
    .ghpill input::placeholder { color: var(--dsw-alias-label-tertiary) }
    .ghpill input:focus-visible { outline: 0; border-color: var(--dsw-alias-state-business-primary) }
    .ghpill [role=listbox] { max-height: 264px; overflow-y: auto }
    .ghpill [aria-busy=true] { opacity: .5 }
    .ghpill [role=option] { display: flex; align-items: center; gap: 8px; padding: 6px 10px; border-radius: 8px; cursor: pointer }
    .ghpill-note { padding: 6px 10px; font-size: 12px; line-height: 18px }
    .ghpill-note code { display: block; color: var(--dsw-alias-label-secondary); font-family: var(--ds-font-family-code) }
    .ghpill-quiet { color: var(--dsw-alias-label-secondary) }
    .ghpill [role=option] .ghpill-quiet { font-size: 12px; white-space: nowrap }
    .ghpill-good { color: var(--dsw-alias-state-success-primary) }
    .ghpill-wait { color: var(--dsw-alias-state-warn-primary) }
    .ghpill-bad { color: var(--dsw-alias-state-error-primary) }`

  const drawings = {
    branch: 'M4.5 5v6M4.5 2a1.5 1.5 0 1 0 0 3a1.5 1.5 0 0 0 0-3M4.5 11a1.5 1.5 0 1 0 0 3a1.5 1.5 0 0 0 0-3M11.5 3a1.5 1.5 0 1 0 0 3a1.5 1.5 0 0 0 0-3M11.5 6c0 3.5-7 1.5-7 5',
    commit: 'M1.5 8h4M10.5 8h4M8 5.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5',
    down: 'M4.5 6.5L8 10l3.5-3.5',
    tick: 'M3.5 8.5l3 3l6-7',
    cross: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
    clock: 'M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 0 0 0-11M8 5v3l2 1.5',
    person: 'M8 2.5a2.5 2.5 0 1 0 0 5a2.5 2.5 0 0 0 0-5M3 13.5c.5-4.5 9.5-4.5 10 0',
    pencil: 'M3 13l.7-3L11 2.7L13.3 5L6 12.3z',
    blank: '',
  }

  /** @type {Record<string, [drawing: keyof typeof drawings, tone: string]>} */
  const states = {
    draft: ['pencil', 'quiet'], approved: ['person', 'good'], changes_requested: ['person', 'bad'], review_required: ['person', 'wait'],
    passing: ['tick', 'good'], failing: ['cross', 'bad'], pending: ['clock', 'wait'],
  }

  /**
   * @param {keyof typeof drawings} name
   * @param {string} [tone]
   */
  const icon = (name, tone) => h('svg', {
    width: 14, height: 14, viewBox: '0 0 16 16', fill: 'none', stroke: 'currentColor', strokeWidth: 1.4, strokeLinecap: 'round', strokeLinejoin: 'round',
    className: tone && `ghpill-${tone}`, 'aria-hidden': true,
  }, h('path', { d: drawings[name] }))

  /** @param {string} text Marks that reorder text could make one name pass for another. */
  const shown = text => text.replace(/\p{Bidi_Control}/gu, '\uFFFD')

  /** @param {Pull} pr */
  const statesOf = pr => [pr.isDraft ? 'draft' : '', pr.reviewDecision, pr.checks].filter(state => Object.hasOwn(states, state))

  /** @param {Pull} pr */
  const linkTo = pr => /^https?:\/\//i.test(pr.url) ? { href: pr.url, target: '_blank', rel: 'noopener noreferrer' } : {}

  /**
   * Never throws: a failure is a refusal with the code "unreachable".
   * @param {string} route
   * @param {object} body
   * @returns {Promise<any>}
   */
  async function post(route, body) {
    try {
      const response = await fetch(`api/dsh-github-toolkit.${route}`, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })
      if (response.ok) return await response.json()
      return { error: response.status === 403 ? 'untrusted-caller' : 'unreachable', detail: `HTTP ${response.status}` }
    } catch {
      return { error: 'unreachable' }
    }
  }

  /**
   * Follows the checkout while the tab is visible, one request at a time.
   * @param {string} sessionId
   * @param {unknown[]} causes A change in any of them asks again at once.
   */
  function useHead(sessionId, causes) {
    const [head, setHead] = useState(/** @type {Head | null} */ (null))
    useEffect(() => {
      let live = true
      let asking = false
      let timer = 0
      const poll = async () => {
        window.clearTimeout(timer)
        if (asking || document.hidden) return
        asking = true
        const answer = await post('branch', { sessionId })
        asking = false
        if (!live) return
        if (answer.error !== 'unreachable') setHead(answer.ok ? answer : null)
        timer = window.setTimeout(poll, answer.lookup === 'pending' ? PENDING_MS : POLL_MS)
      }
      poll()
      document.addEventListener('visibilitychange', poll)
      return () => {
        live = false
        window.clearTimeout(timer)
        document.removeEventListener('visibilitychange', poll)
      }
    }, [sessionId, ...causes])
    return head
  }

  /** @param {{pr: Pull, t: Translate}} props */
  function PullCard({ pr, t }) {
    return h('a', { className: 'ghpill-card', ...linkTo(pr) },
      h('p', null, h('bdi', null, shown(pr.title)), h('span', { className: 'ghpill-quiet' }, ` #${pr.number}`)),
      h('div', { className: 'ghpill-facts ghpill-quiet' }, statesOf(pr).map(state => h('span', { key: state }, icon(...states[state]), t(state)))))
  }

  /** @param {{branch: Branch, t: Translate}} props */
  function Distance({ branch, t }) {
    if (branch.gone) return h('span', { className: 'ghpill-quiet' }, t('gone'))
    return /** @type {const} */ ([['ahead', '↑'], ['behind', '↓']]).filter(([side]) => branch[side] > 0).map(([side, arrow]) => {
      const title = t(side, { count: branch[side], upstream: shown(branch.upstream) })
      return h('span', { key: side, className: 'ghpill-quiet', role: 'img', title, 'aria-label': title }, arrow + branch[side])
    })
  }

  /** @param {{refusal: Refusal, t: Translate}} props */
  function Alert({ refusal: { error, detail, files = [], count = 0 }, t }) {
    const lines = [...files, count > files.length && `+${count - files.length}`, detail]
    return h('div', { className: 'ghpill-note ghpill-bad', role: 'alert' }, t(error), lines.map((line, key) => line && h('code', { key }, shown(line))))
  }

  /** @param {{head: Head, sessionId: string, running: boolean, switched(): void, t: Translate}} props */
  function Menu({ head, sessionId, running, switched, t }) {
    const id = useId()
    const [listing, setListing] = useState(/** @type {Listing | null} */ (null))
    const [refusal, setRefusal] = useState(/** @type {Refusal | null} */ (null))
    const [filter, setFilter] = useState('')
    const [cursor, setCursor] = useState(0)
    const [busy, setBusy] = useState(false)
    useEffect(() => {
      let live = true
      post('branches', { sessionId }).then(answer => live && (answer.ok ? setListing(answer) : setRefusal(answer)))
      return () => { live = false }
    }, [head.branch, running])

    const isCurrent = (/** @type {Branch} */ branch) => !head.detached && branch.name === head.branch
    const wanted = filter.trim().toLowerCase()
    // A name typed in full comes first, so that Enter takes it and not a longer one.
    const rank = (/** @type {Branch} */ branch) => branch.name.toLowerCase() === wanted ? 2 : Number(isCurrent(branch))
    const matches = (listing?.branches ?? []).filter(({ name }) => name.toLowerCase().includes(wanted)).sort((a, b) => rank(b) - rank(a))
    const rows = matches.slice(0, MOST_ROWS)
    const at = Math.min(cursor, rows.length - 1)

    const choose = async (/** @type {Branch} */ branch) => {
      if (busy) return
      setBusy(true)
      setRefusal(null)
      const answer = isCurrent(branch) ? { ok: true } : await post('switch', { sessionId, branch: branch.name })
      setBusy(false)
      if (answer.ok) switched()
      else setRefusal(answer)
    }
    const onKeyDown = (/** @type {KeyboardEvent & {nativeEvent: KeyboardEvent}} */ event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key]
      if (step === undefined || rows.length === 0 || event.nativeEvent.isComposing) return
      event.preventDefault()
      const next = (at + step + rows.length) % rows.length
      setCursor(next)
      document.getElementById(`${id}-${next}`)?.scrollIntoView({ block: 'nearest' })
      if (step === 0) choose(rows[at])
    }
    const notes = [
      !listing && !refusal && t('loading'),
      listing && rows.length === 0 && t('nothing'),
      matches.length > rows.length && t('more', { count: matches.length - rows.length }),
      !refusal && listing?.modified && t('modified', { count: listing.modified }),
      !refusal && running && t('working'),
      ['failed', 'no-token'].includes(head.lookup) && t(head.lookup),
    ]
    return [
      head.pr && h(PullCard, { key: 'pull', pr: head.pr, t }),
      h('input', {
        key: 'filter', role: 'combobox', autoFocus: true, autoComplete: 'off', spellCheck: false, value: filter, placeholder: t('filter'), onKeyDown,
        'aria-label': t('filter'), 'aria-expanded': true, 'aria-controls': id, 'aria-activedescendant': at < 0 ? undefined : `${id}-${at}`,
        onChange: (/** @type {{target: HTMLInputElement}} */ event) => {
          setFilter(event.target.value)
          setCursor(0)
        },
      }),
      h('div', { key: 'list', id, role: 'listbox', tabIndex: -1, 'aria-label': t('menu'), 'aria-busy': busy, onMouseDown: (/** @type {Event} */ event) => event.preventDefault() },
        rows.map((branch, i) => h('div', {
          key: branch.name, id: `${id}-${i}`, role: 'option', 'aria-selected': i === at, 'aria-current': isCurrent(branch),
          onMouseMove: () => setCursor(i), onClick: () => choose(branch),
        }, icon(isCurrent(branch) ? 'tick' : 'blank'), h('span', { className: 'ghpill-name', title: shown(branch.name) }, shown(branch.name)), h(Distance, { branch, t })))),
      refusal && h(Alert, { key: 'alert', refusal, t }),
      ...notes.map((note, key) => note ? h('p', { key, className: 'ghpill-note ghpill-quiet' }, note) : null),
    ]
  }

  /** @param {{sessionId: string, useSessions(pick: (state: any) => boolean): boolean, t: Translate}} props */
  function Pill({ sessionId, useSessions, t }) {
    const id = useId()
    const running = useSessions(state => state.byId[sessionId]?.running === true)
    const [switches, setSwitches] = useState(0)
    const head = useHead(sessionId, [running, switches])
    const [place, setPlace] = useState(/** @type {{top: number, left: number} | null} */ (null))
    const button = useRef(/** @type {HTMLElement | null} */ (null))
    const menu = useRef(/** @type {HTMLElement | null} */ (null))

    // A popover is never clipped by the header, and the browser closes it on Escape or a click elsewhere.
    useEffect(() => {
      const popover = menu.current
      const follow = () => {
        const box = popover?.matches(':popover-open') && popover.parentElement?.getBoundingClientRect()
        setPlace(box ? { top: box.bottom + 6, left: Math.max(8, box.right - MENU_WIDTH) } : null)
      }
      follow()
      popover?.addEventListener('toggle', follow)
      window.addEventListener('resize', follow)
      return () => {
        popover?.removeEventListener('toggle', follow)
        window.removeEventListener('resize', follow)
      }
    }, [head === null])
    if (!head) return null

    const { pr } = head
    const name = shown(head.branch)
    const label = t(head.detached ? 'detached' : 'branch', { name })
    const summary = pr && [t('pull', { number: pr.number }), shown(pr.title), ...statesOf(pr).map(state => t(state)), head.lookup === 'failed' && t('failed')].filter(Boolean).join(' · ')
    const switched = () => {
      menu.current?.hidePopover()
      button.current?.focus()
      setSwitches(switches + 1)
    }
    return h('div', { className: 'ghpill' },
      h('button', { ref: button, type: 'button', className: 'ghpill-part', popovertarget: id, title: label, 'aria-label': label, 'aria-haspopup': 'dialog', 'aria-expanded': place !== null },
        icon(head.detached ? 'commit' : 'branch'), h('span', { className: 'ghpill-name' }, head.detached ? label : name), icon('down', 'quiet')),
      pr && h('a', { className: 'ghpill-part', ...linkTo(pr), title: summary, 'aria-label': summary },
        `#${pr.number}`, ...statesOf(pr).map(state => icon(states[state][0], head.lookup === 'failed' ? 'quiet' : states[state][1]))),
      h('div', { ref: menu, id, popover: 'auto', className: 'ghpill-menu', role: 'dialog', 'aria-label': t('menu'), style: place ?? { visibility: 'hidden' } },
        place && h(Menu, { head, sessionId, running, switched, t })))
  }

  return {
    inject: ['slots', 'locale'],
    apply(/** @type {any} */ ctx) {
      ctx.effect(() => ctx.locale.register('github-toolkit', words))
      ctx.effect(() => {
        const sheet = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: style }))
        return () => sheet.remove()
      })
      const name = 'conversation.session.header.utilities'
      // The key drops one conversation's branch and open menu when another is shown.
      const view = (/** @type {{sessionId: string}} */ props) => h(Pill, { ...props, key: props.sessionId })
      ctx.slots.inject(name, () => ctx.slots.register({ name, id: 'github-toolkit', order: -10, locale: 'github-toolkit' }, view))
    },
  }
} })
