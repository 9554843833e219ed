// What general rules cannot tell about some common applications, as CSS selectors.

export interface Application {
  /** Found in a page's `signs`. */
  sign: RegExp;
  furniture: string;
  /** Lists of other pages. A heading over nothing else goes with them. */
  lists?: string;
  /** Content that would be taken for furniture, by its name or for being links. */
  content?: string;
  /** The box that holds all of the content. */
  main?: string;
  /** Content that is hidden until its turn, or lies in a button. */
  shown?: string;
  /** A box whose bare text is the page's title. */
  title?: string;
  /** A table with a line of code in each row. */
  listing?: string;
}

const MEDIAWIKI: Application = {
  sign: /\bmediawiki\b/i,
  furniture: `#siteSub, #contentSub, #contentSub2, #siteNotice, #jump-to-nav, .mw-redirectedfrom, .mw-indicators,
    .mw-editsection, .mw-portlet, .mw-hidden-catlinks, .mw-cite-backlink, .usermessage, .patrollink,
    .vector-dropdown, .vector-page-toolbar, .vector-column-end, #vector-toc-collapsed-button, .minerva__tab-container,
    .ext-discussiontools-init-replylink-buttons`,
};

const GITEA_SIGN = /\bpage-content repository\b/;
const GITEA: Application[] = [
  // Every page of a repository.
  {
    sign: GITEA_SIGN,
    furniture: `.secondary-nav, .repo-header, .repo-button-row, .list-header, .issue-list-toolbar, .ahead, .tippy-target,
      .ui.button, .ui.message, .ui.modal, .ui.menu, :not(.issue-sidebar-combo) > .dropdown, .dropdown > .menu`,
  },
  // Issues and pull requests. Of the sidebar, the fields that are set stay.
  {
    sign: GITEA_SIGN,
    furniture: `.comment-header-right, .bottom-reactions, .reactions, .pull-merge-box, .merge.box, .comment.form,
      .issue-content-right > :not(.issue-sidebar-combo, .labels, .labels-list), .no-select,
      .issue-sidebar-combo:has(.empty-list:not(.tw-hidden))`,
    content: '.issue-sidebar-combo, .issue-sidebar-combo > .dropdown',
  },
  // Files and folders. A folder with no README has only its files' names to show.
  {
    sign: GITEA_SIGN,
    furniture: `.repository-summary, .repo-view-file-tree-container, .repo-path, .file-header, #repo-file-commit-box,
      #repo-files-table:has(~ #readme), #repo-files-table thead, #repo-files-table .message, #repo-files-table .age,
      .repo-file-line, .repo-home-sidebar-bottom, .repo-home-sidebar-top .flex-item-title,
      .repo-home-sidebar-top .flex-text-block:not(#repo-topics)`,
    content: '.repo-home-sidebar-top',
    listing: '.code-view:not(.code-diff) > table',
  },
  {
    sign: /\bpage-content repository wiki view\b/,
    furniture: '.dividing .sub, .wiki-content-sidebar, .wiki-content-toc, .wiki-content-footer',
    title: '.dividing div:has(> .sub)',
  },
];

const WORDPRESS: Application[] = [
  {
    sign: /\b(?:WordPress|postid-\d|page-id-\d)/,
    furniture: `#wpadminbar, #respond, .says, .no-comments, .nocomments, .comment-reply-login, .wp-block-loginout,
      .post-navigation, .nav-previous, .nav-next, .wp-block-post-navigation-link, .wp-block-comments-pagination`,
    lists: `.wp-block-latest-posts, .wp-block-latest-comments, .wp-block-archives, .wp-block-categories,
      .wp-block-calendar, .wp-block-tag-cloud, .wp-block-rss`,
    content: '.entry-content > :is(p, ul, ol):not([class]), .entry-content > :is(.wp-block-list, .wp-block-file)',
  },
  // Beside a single post, a list of posts is the theme's.
  {
    sign: /\bpostid-\d/,
    furniture: '.widget-area',
    lists: '.wp-block-query:not(.entry-content *)',
  },
];

const DOKUWIKI: Application = { sign: /\bDokuWiki\b/, furniture: '.pageId, .docInfo, .secedit' };

const SWAGGER_UI: Application = {
  sign: /\bswagger-ui\b/,
  furniture: '.topbar, .swagger-ui__skip-link, .version-stamp, .try-out, .auth-wrapper, .title .version',
  // Without its top bar, as FastAPI shows it, it may be only a part of a page.
  main: '.swagger-container, .swagger-ui:has(main)',
  shown: '.opblock-summary-control',
};

const REVEAL: Application = {
  sign: /\breveal-viewport\b/,
  furniture: '.aria-status',
  main: '.slides',
  shown: '.past, .future',
};

export const APPLICATIONS: Application[] = [MEDIAWIKI, ...GITEA, ...WORDPRESS, DOKUWIKI, SWAGGER_UI, REVEAL];
