const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const TRACKING_NAMES = words(`
  gclid gclsrc dclid gbraid wbraid gad_source gad_campaignid srsltid _ga _gl fbclid igshid igsh mibextid msclkid
  twclid ttclid yclid ysclid _openstat li_fat_id mc_cid mc_eid mkt_tok _hsenc _hsmi __hstc __hssc __hsfp
  hsctatracking vero_id vero_conv oly_anon_id oly_enc_id s_kwcid ef_id _kx irclickid cjevent
  pk_campaign pk_kwd pk_keyword pk_source pk_medium pk_content pk_cid
  mtm_campaign mtm_kwd mtm_keyword mtm_source mtm_medium mtm_content mtm_cid mtm_group mtm_placement
`);
const SESSION_NAMES = words('jsessionid phpsessid aspsessionid asp.net_sessionid cfid cftoken oscsid zenid sessid');
// These also name conference sessions, stories and searches, so the value decides.
const AMBIGUOUS_NAMES = words('sid sess session sessionid session_id session-id');
const NOISE_PREFIX = /^(?:utm_|aspsessionid[a-z]{8}$)/;

const PATH_SESSION = /;(?:jsessionid|phpsessid)=[^/;]*/gi;
const COOKIELESS_SESSION = /\/\((?:[AFSX]\([\w-]+\)){0,4}S\([a-z\d]{24}\)(?:[AFSX]\([\w-]+\)){0,4}\)(?=\/|$)/gi;

/** A long unbroken mix of letters and digits. Numbers, slugs, UUIDs and 24-digit hex ids usually name records. */
function looksLikeSessionToken(value: string): boolean {
  return /^[a-z\d]{26,}$/i.test(value) && /\d/.test(value) && /[a-z]/i.test(value);
}

/** Whether a query parameter identifies the visit and not the page. */
export function isNoiseParam(lowerCaseName: string, value: string): boolean {
  if (AMBIGUOUS_NAMES.has(lowerCaseName)) return looksLikeSessionToken(value);
  return TRACKING_NAMES.has(lowerCaseName) || SESSION_NAMES.has(lowerCaseName) || NOISE_PREFIX.test(lowerCaseName);
}

export function withoutPathSession(path: string): string {
  if (!path.includes(';') && !path.includes('/(')) return path;
  return path.replace(PATH_SESSION, '').replace(COOKIELESS_SESSION, '') || '/';
}
