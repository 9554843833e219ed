import { expect, it } from 'vitest';
import { encodeSubmission, prepareSubmission } from '../../src/core/login/submission.ts';
import { whyUnsafe } from '../../src/core/login/unsafe-links.ts';
import { normalizeUrl } from '../../src/core/url/normalize.ts';

const judged = (paths) =>
  Object.groupBy(paths.trim().split(/\s+/), (path) =>
    whyUnsafe(normalizeUrl(path, 'http://a.test/').url) ? 'unsafe' : 'safe',
  );

it('takes links that sign out or act for unsafe', () => {
  const { safe } =
    judged(`/logout /Logout.aspx /users/sign_out /Account/LogOff /log-out/ /auth/signout?next=/ /abmelden /déconnexion
    /cerrar-sesion /выйти /ログアウト /wiki/logout /?logout /index.php?page=logout /?q=user/logout /ucp.php?mode=logout /logout;jsessionid=1
    /index.php?task=user.logout /wiki/Special:UserLogout /index.php?title=Spezial:Abmelden /docs/logout.php /j_spring_security_logout /session/end /sign/out
    /issues/7/delete /issues/7/close /Items/Delete/5 /delete?id=3 /account/delete /unsubscribe /wiki/Rota/delete /wiki/delete/Rota
    /delete_user.php /deleteComment?id=7 /docs/delete?id=7 /approve/12 /notifications/mark-all-read /list?remove=4 /?setlang=fi
    /index.php?title=A&action=watch /index.php?title=A&action=purge /x?action=markpatrolled /x?do=deletepost /x?op=set_status
    /x?_wpnonce=ab /x?csrf_token=ab /x?sesskey=ab /wp-admin/post-new.php /blog/wp-admin/post.php?post=1&action=edit
    /a/b/commit/1f?style=split /a/b/settings/actions/runners /-/admin /a/b/archive/main.zip`);
  expect(safe).toBeUndefined();
});

it('takes pages that only speak of such things for safe', () => {
  const { unsafe } =
    judged(`/ /docs/how-to-delete-a-user /wiki/Delete_policy /index.php/Delete_policy /index.php?title=Delete /wiki/Logout
    /index.php/Rollback /runbooks/rollback /docs/api/users/delete /docs/logout /blog/why-we-log-out /blog/delete /2024/05/rollback/
    /2024/05/close/ /posts/7/delete-your-account /watch?v=abc /watch/123 /archive/2024 /catalogoutlet /search?q=logout /search?q=delete
    /a/b/src/branch/main/delete /list?pageToken=abc /x?action=history /x?action=view /docs/notifications /issues?state=closed
    /releases/update /join /a/b/stars /a/b/watchers /delete.html /sign-off-process /removed-features /list?page=2`);
  expect(unsafe).toBeUndefined();
});

it('tells a command of several words from a slug, a title or a noun', () => {
  const acts = `/posts/7/delete_comment /issues/7/toggle_watch /tickets/7/close_ticket /tickets/7/closeTicket /Posts/7/DeleteComment
    /posts/7/comment_delete /close_ticket/7 /close_ticket.php?id=7 /del.php?id=4 /list.php?del=4 /index.php?delete_id=4 /?deleteId=4
    /?delid=4 /?approve_ids[]=4 /?remove_item=4 /user/logout.json /posts/7/delete.json /issues/7/close.xml`;
  const pages = `/posts/7/close-of-play /pages/7/Leave_policy /users/7/time_entries /posts/7/deleted_scenes /issues/7.json
    /docs/api/delete_user /2024/05/set_up_mail /archive_list.php?id=7 /?block_id=4 /?set_id=4 /?deleted=1 /?reset=1 /?model=4 /?valid=1`;
  expect([judged(acts).safe, judged(pages).unsafe]).toEqual([undefined, undefined]);
});

it("takes a Confluence page's title for no command, but any number for an id", () => {
  const pages = `/spaces/HR/pages/98765/Leave /wiki/spaces/OPS/pages/123456/Rollback /spaces/~ann/pages/7/Logout
    /spaces/OPS/blog/2026/01/05/77/Restart`;
  const acts = `/spaces/hr/pages/7/delete /spaces/HR/pages/7/Rota/delete /spaces/HR/pages/7/Rota?action=delete /Pages/7/Delete
    /issues/2025/close /groups/leave/2026 /admin/delete/issues/3`;
  expect([judged(acts).safe, judged(pages).unsafe]).toEqual([undefined, undefined]);
});

const PAGE = 'https://a.test/in/form?next=1';
const FIELDS = '<input name=u><input type=password name=p>';
function submit(html, { encoding = 'utf-8', fields = { u: 'me', p: 'a b&ö' } } = {}) {
  const form = prepareSubmission(html, PAGE, encoding, Object.keys(fields));
  if (typeof form === 'string') throw new Error(form);
  const { type, body } = encodeSubmission(form, fields);
  return { action: form.action, type, body: Buffer.from(body).toString() };
}

it('sends what a browser would', () => {
  const { action, body } = submit(`<template><form method=post action=/no>${FIELDS}</form></template>
    <!-- <form> --><script>"<form>"</script><FORM id=f METHOD=Post><input type=hidden name=t value="a&amp;b">${FIELDS}
    <input type=checkbox name=keep checked><input type=checkbox name=off><input name=dead value=1 disabled>
    <input type=radio name=r value=1><input type=radio name=r value=2 checked><input type=reset name=wipe>
    <select name=realm><option>  First  one<option value=2></select><select name=s><option>1<option selected value=b>2</select>
    <textarea name=note>\nx\n<b></textarea><button type=button name=eye></button><button name=register value=1></button>
    <button name=go value=In></button><input type=submit name=other></form><input form=f type=hidden name=late value=1>`);
  expect(action).toBe(PAGE);
  expect(body).toBe('t=a%26b&u=me&p=a+b%26%C3%B6&keep=on&r=2&realm=First+one&s=b&note=x%0D%0A%3Cb%3E&go=In&late=1');
});

it('picks the sign-in form from among those with the same fields', () => {
  const form = (action, more = '') => `<form method=post action=${action}>${FIELDS}${more}</form>`;
  const others = form('/a', '<input type=password name=again>') + form('/signup') + form('/b', '<input name=email>');
  expect(submit(`${others}${form('do')}<base href="/app/">`).action).toBe('https://a.test/app/do');
});

it("follows the page's charset, and the form's own settings", () => {
  const form = (attributes, more = '') => `<form method=post ${attributes}>${FIELDS}${more}</form>`;
  expect(submit(form(''), { encoding: 'windows-1252' }).body).toBe('u=me&p=a+b%26%F6');
  expect(submit(form('accept-charset=UTF-8'), { encoding: 'windows-1252' }).body).toBe('u=me&p=a+b%26%C3%B6');
  expect(submit(form('action=/a', '<button formaction=/b>')).action).toBe('https://a.test/b');
  expect(() => submit(`<base href="https://b.test/">${form('action=in')}`)).toThrow('goes to https://b.test');
});

it('sends a multipart form', async () => {
  const { type, body } = submit(`<form method=post enctype=multipart/form-data>${FIELDS}</form>`);
  const read = await new Response(body, { headers: { 'content-type': type } }).formData();
  expect(Object.fromEntries(read)).toEqual({ u: 'me', p: 'a b&ö' });
});
