// PDFs from Debian 12's packages. The reader's rules were set by the tuning files, and the others were only scored.

export interface Sample {
  name: string;
  debianPackage: string;
  /** Under /usr/share. */
  path: string;
  isHeldOut: boolean;
}

const TEX = 'doc/texlive-doc';
const TUNING = [
  ['English manual', 'debian-reference-en', 'debian-reference/debian-reference.en.pdf'],
  ['Japanese manual', 'developers-reference-ja', 'developers-reference/ja/developers-reference.pdf'],
  ['Russian manual', 'maint-guide-ru', 'doc/maint-guide-ru/maint-guide.ru.pdf'],
  ['Two columns, APS', 'texlive-publishers-doc', `${TEX}/latex/revtex/sample/aps/apssamp.pdf`],
  ['Persian book', 'texlive-lang-arabic', `${TEX}/latex/lshort-persian/lshort.pdf`],
  ['English, Texinfo', 'r-doc-pdf', 'R/doc/manual/R-intro.pdf'],
];
const HELD_OUT = [
  ['Chinese manual', 'debian-reference-zh-cn', 'debian-reference/debian-reference.zh-cn.pdf'],
  ['Traditional Chinese', 'maint-guide-zh-tw', 'doc/maint-guide-zh-tw/maint-guide.zh-tw.pdf'],
  ['Vietnamese manual', 'maint-guide-vi', 'doc/maint-guide-vi/maint-guide.vi.pdf'],
  ['German FAQ', 'debian-faq-de', 'doc/debian/FAQ/debian-faq.de.pdf.gz'],
  ['Greek card, 3 columns', 'debian-refcard', 'doc/debian-refcard/refcard-el-a4.pdf.gz'],
  ['Two columns, ACM', 'texlive-publishers-doc', `${TEX}/latex/acmart/samples/sample-sigconf.pdf`],
  ['Two columns, MNRAS', 'texlive-publishers-doc', `${TEX}/latex/mnras/mnras_guide.pdf`],
  ['Arabic guide', 'texlive-lang-arabic', `${TEX}/xelatex/sexam/sexam_wexam_doc_ar.pdf`],
];

export const SAMPLES: Sample[] = [...TUNING, ...HELD_OUT].map(([name = '', debianPackage = '', path = ''], at) => ({
  name,
  debianPackage,
  path,
  isHeldOut: at >= TUNING.length,
}));
