// Links that act when they are followed. A word counts only where it stands for a command, not within a page's name.
import { unescape as decode } from 'node:querystring';
import { pathAndQueryOf, pathOf } from '../url/parts.ts';

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

const SIGN_OUT =
  anyOf(`(?:log|sign)(?:me)?(?:out|off) (?:end|destroy|kill)session sessions?(?:end|destroy|kill) abmelden abmeldung ausloggen
  (?:se)?deconne(?:xion|cter|ction) cerrarsesion desconectar salir sair encerrarsessao terminarsessao esci disconnetti
  uitloggen afmelden loggaut loggut logud kirjauduulos wyloguj(?:sie)? odhlasit(?:se)? odhlaseni kijelentkezes cikis(?:yap)?
  выход выити ログアウト 退出(?:登录)? 登出 注销 로그아웃`)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '');
const SIGN_IN = anyOf(`(?:log|sign)(?:in|on) anmelden anmeldung connexion iniciarsesion inloggen`);
const OWNER =
  '(?:do|user|users|account|member|admin|auth|sso|saml|cas|oidc|wp|app|ajax|force|global|session|customer|j(?:spring)?security)?';
const IS_SIGN_OUT = new RegExp(
  `^${OWNER}${SIGN_OUT}(?:user|all|now|page|action|handler|servlet|confirm|everywhere|\\d)?$`,
  'u',
);
const IS_SIGN_IN = new RegExp(`^${OWNER}${SIGN_IN}(?:form|page)?$`);

/** No page is likely to be named by one of these alone, outside a manual. */
const VERBS =
  anyOf(`delete destroy remove trash untrash purge erase revoke deactivate unsubscribe unwatch unfollow unstar
  unlike upvote downvote toggle rollback revert undelete unpublish unarchive unlock unpin unblock unassign reopen dismiss
  impersonate markread markasread markallread markallasread markunread markpatrolled loeschen loschen supprimer eliminar borrar`);
/** These also name pages, so they count only as an action, or beside the id of what they act on. */
const MILD_VERBS =
  anyOf(`del subscribe watch follow star like vote approve unapprove reject accept decline cancel close lock pin
  block ban enable disable activate publish archive restore reset clear flush move assign resolve spam mark join leave set
  save update add send resend sync restart stop retry duplicate clone switch confirm`);
const IS_VERB = new RegExp(`^${VERBS}$`);
const BEGINS_WITH_VERB = new RegExp(`^${VERBS}`);
const IS_ANY_VERB = new RegExp(`^(?:${VERBS}|${MILD_VERBS})$`);
/** Beside an id these are the page of a video, a post or a month. */
const NAMES_A_VIEW = /^(?:watch|archive|block|set|update|pin|star|sync|stop|switch|clone|spam|mark|move|lock)$/;
const ACTION_NAME = /^(?:action\d?|act|do|op|operation|cmd|command|task|mode|method|func|function|event|a)$/;
const TOKEN_NAME =
  /csrf|xsrf|nonce$|^(?:authenticitytoken|requestverificationtoken|token|sesskey|sesc|sectok|formtoken|formkey|formhash|atltoken|wltoken|securitytoken|logouthash)$/;
const SETTING_NAME =
  /^(?:mark|addtocart|(?:set|switch|change)(?:lang|language|locale|theme|skin|style|currency|view))$/;
const ID = /^(?:\d+|[\da-f]{8}[\da-f-]*|[a-z]+-\d+)$/i;
const ID_NAME = /(?:^|_)ids?$|[a-z]Id$/;
const SCRIPT = /\.(?:php\d?|aspx?|ashx|jspa?|do|action|cgi|pl|cfm)$/i;
const DATA_FORMAT = /\.(?:json|xml)$/i;
/** As code names a function, in snake_case or camelCase. A slug has hyphens, and a wiki's title a capital and underscores. */
const IDENTIFIER = /^(?:[a-z]+(?:_[a-z\d]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z\d]*)+)$/;
/** What follows one of these is the name of a page or a file, whatever it says. */
const NAMES_FOLLOW =
  /^(?:docs?|documentation|manual|help|guides?|how-?tos?|runbooks?|reference|kb|faq|articles|tags?|category|display|src|blob|tree|raw|man)$/i;
const ONE_NAME_FOLLOWS = /^(?:wiki|blog|pages?|posts|news)$/i;
const DATED = /\/(?:19|20)\d\d\/[01]\d\/(?:[0-3]\d\/)?[^/]+\/?$/;
/** Confluence puts a page's title after its id. In lower case, the same path may be another application's command. */
const TITLED = /\/spaces\/[^/]+\/(?:pages|blog\/\d{4}\/\d\d\/\d\d)\/\d+\/[A-Z][^/]*\/?$/;

/** Applications that act on a plain GET, by a URL that does not say so. They hold whatever the preset. */
const QUIRKS: [pattern: RegExp, effect: string][] = [
  [/\/wp-admin(?:[/?]|$)/, "WordPress's administration makes drafts and takes locks as its pages are opened"],
  [
    /\/(?:-\/admin|user\/settings|(?:admin|settings)\/actions)(?:[/?]|$)/,
    "Gitea's settings make tokens as they are opened",
  ],
  [/^(?:\/[^/?]+){2,}\/archive\/[^?]+\.(?:zip|tar\.gz|bundle)$/, 'It has the server build and keep an archive'],
  [
    /[?&](?:style=(?:split|unified)|whitespace=[a-z-]+|show-outdated=(?:true|false))(?:&|$)/,
    "It saves the account's way of showing diffs",
  ],
  [/[?&]do=edit(?:&|$)/, 'DokuWiki locks a page as its editor is opened'],
];

/** In lower case, without accents or separators. */
const squeeze = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}\s_.+-]/gu, '');
const wordsOf = (text: string): string[] =>
  text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\d]+/u);

interface Parts {
  /** The segments of the path that may be commands, and MediaWiki's special page if it names one. */
  steps: string[];
  params: [name: string, value: string][];
  hasId: boolean;
  /** The values that say what to do. */
  actions: string[];
}

function partsOf(url: string): Parts {
  const params = [...new URLSearchParams(url.includes('?') ? url.slice(url.indexOf('?')).replaceAll(';', '&') : '')];
  const valuesOf = (names: RegExp): string[] =>
    params.flatMap(([name, value]) => (names.test(squeeze(name)) ? value : []));
  const segments = [
    pathOf(url),
    ...valuesOf(/^(?:r|route|controller|page)$/),
    ...valuesOf(/^q$/).filter((value) => value.includes('/')),
  ]
    .flatMap((path) => path.split('/'))
    .flatMap((segment) => decode(segment.replace(/;.*/, '')) || []);
  const special = [...segments, ...valuesOf(/^title$/)].flatMap(
    (each) => /^(?:Sp[eé][a-z]+|Especial):([^/]+)/.exec(each)?.[1] ?? [],
  );
  const namesAt = segments.findIndex((segment) => NAMES_FOLLOW.test(segment));
  const hasId = params.some(([name]) => ID_NAME.test(name));
  const isCommand = (segment: string, at: number): boolean => {
    const [before = '', after] = [segments[at - 1], segments[at + 1]];
    if (after === undefined && [DATED, TITLED].some((form) => form.test(pathOf(url)))) return false;
    // An application may itself be installed in /wiki or /docs.
    if (SCRIPT.test(segment) || ID.test(segment) || ID.test(before) || (after ? ID.test(after) : hasId)) return true;
    if (namesAt >= 0 && at > namesAt) return false;
    return after !== undefined || !ONE_NAME_FOLLOWS.test(before) || /^(?:log|sign)_?(?:in|out)$/.test(segment);
  };
  return { steps: [...segments.filter(isCommand), ...special], params, hasId, actions: valuesOf(ACTION_NAME) };
}

const stemOf = (step: string): string => step.replace(SCRIPT, '').replace(DATA_FORMAT, '');
const bare = (step: string): string => squeeze(stemOf(step).replace(/\.html?$/, ''));

function saysSignOut({ steps, params, actions }: Parts): boolean {
  const lastWords = actions.map((action) => action.replace(/.*[./]/, ''));
  // As in /session/end and /log/out.
  const lastTwo = steps.slice(-2).join('');
  return [...steps, lastTwo, ...actions, ...lastWords, ...params.map(([name]) => name)].some((name) =>
    IS_SIGN_OUT.test(bare(name)),
  );
}

export const isSignOutUrl = (url: string): boolean => saysSignOut(partsOf(url));

export function isSignInUrl(url: string): boolean {
  const { steps, actions } = partsOf(url);
  return [...steps.slice(-1), ...actions].some((name) => IS_SIGN_IN.test(bare(name)));
}

const actsOnNextId = (word: string): boolean => IS_ANY_VERB.test(word) && !NAMES_A_VIEW.test(word);

function verbInPath({ steps, hasId }: Parts): string | undefined {
  return steps.find((step, at) => {
    const [name, isScript, isLast] = [stemOf(step), SCRIPT.test(step), at === steps.length - 1];
    const followsId = isLast && ID.test(steps[at - 1] ?? '');
    const precedesId = isLast ? hasId : ID.test(steps[at + 1] ?? '');
    const word = squeeze(name);
    // With a capital and nothing to act on, it is the title of a wiki's page.
    if (IS_VERB.test(word)) return followsId || precedesId || isScript || !/^\p{Lu}/u.test(name);
    const [words, isIdentifier] = [wordsOf(name), IDENTIFIER.test(name)];
    const verb = isIdentifier ? (words[0] ?? '') : word;
    if ((followsId && IS_ANY_VERB.test(verb)) || (precedesId && actsOnNextId(verb))) return true;
    // As in delete_user.php or /deleteComment?id=7, but not the slug of /posts/7/delete-your-account.
    const mayAct = precedesId || isScript || (followsId && isIdentifier);
    return mayAct && words.length <= 3 && words.some((each) => IS_VERB.test(each));
  });
}

function saysChange(action: string): boolean {
  const words = wordsOf(action).filter(Boolean);
  return IS_ANY_VERB.test(words[0] ?? '') || [squeeze(action), ...words].some((word) => BEGINS_WITH_VERB.test(word));
}

/** As in ?remove=4, ?del=4, ?close_id=4 and ?delete_comment=4. */
function isCommandParam([name, value]: Parts['params'][number]): boolean {
  const stem = name.replace(/[_-]?ids?(?:\[\d*\])?$/i, '');
  const [word, first = ''] = [squeeze(stem), ...wordsOf(stem)];
  if (IS_VERB.test(word) || word === 'del' || SETTING_NAME.test(squeeze(name))) return true;
  return stem === name ? (IS_VERB.test(first) || first === 'del') && ID.test(value) : actsOnNextId(first);
}

function verbInQuery({ params, actions }: Parts): string | undefined {
  return actions.find(saysChange) ?? params.find(isCommandParam)?.[0];
}

/** Why a signed-in visitor must not follow the link, or null. */
export function whyUnsafe(url: string): string | null {
  const parts = partsOf(url);
  if (saysSignOut(parts)) return 'It looks as if it would sign out';
  const verb = verbInPath(parts) ?? verbInQuery(parts);
  if (verb) return `"${verb.slice(0, 40)}" says that it would change something`;
  const token = parts.params.find(([name, value]) => value !== '' && TOKEN_NAME.test(squeeze(name)));
  if (token)
    return `Its "${token[0].slice(0, 40)}" parameter is a token, which sites put on links that change something`;
  const target = pathAndQueryOf(url);
  return QUIRKS.find(([pattern]) => pattern.test(target))?.[1] ?? null;
}
