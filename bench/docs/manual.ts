// The manual of an invented tide gauge. Some of its sections are named like a site's furniture, as real ones are.
import type { Block, Blocks, Page } from './blocks.ts';

const p = (text: string): Block => ({ kind: 'text', text });
const h2 = (text: string): Block => ({ kind: 'heading', level: 2, text });
const h3 = (text: string): Block => ({ kind: 'heading', level: 3, text });
const list = (...items: string[]): Block => ({ kind: 'list', items });
const steps = (...items: string[]): Block => ({ kind: 'list', items, ordered: true });
const code = (language: string, text: string, more = {}): Block => ({ kind: 'code', language, code: text, ...more });
const tabs = (...named: [string, Block[]][]): Block => ({ kind: 'tabs', tabs: named });
const fold = (title: string, ...body: Block[]): Block => ({ kind: 'fold', title, body });
const table = (...rows: string[]): Block => ({ kind: 'table', rows: rows.map((row) => row.split(' | ')) });
const formula = (tex: string): Block => ({ kind: 'formula', tex });
const callout = (level: Blocks['callout']['level'], title: string, ...body: Block[]): Block => ({
  kind: 'callout',
  level,
  title,
  body,
});

const home: Page = {
  name: 'index',
  title: 'Welcome aboard',
  body: [
    p('Tidewatch records the height of the water in a harbour, and predicts it for the week ahead.'),
    h2('Where to begin'),
    list(
      '[Install the recorder](install)',
      '[Choose your settings](settings)',
      '[Learn how tides are predicted](theory)',
      '[Read common questions](questions)',
    ),
    callout('tip', 'In a hurry', p('The defaults suit most harbours.')),
  ],
  footnotes: [],
};

const install: Page = {
  name: 'install',
  title: 'Installing the recorder',
  body: [
    p(
      'The recorder is one program with no services of its own. It needs a serial port, a little disk space and a clock that is right to within **two seconds**.[^1]',
    ),
    h2('Get the program'),
    tabs(
      [
        'Linux',
        [
          p('Unpack the archive and put the program on your path.'),
          code('bash', 'tar xf tidewatch.tar.gz\nsudo install tidewatch /usr/local/bin'),
        ],
      ],
      [
        'macOS',
        [
          p('Open the disk image, then drag the program into place.'),
          callout('warning', 'Unsigned build', p('The system asks once whether you trust it.')),
        ],
      ],
      ['Windows Server', [steps('Run the installer.', 'Allow it through the firewall.', 'Sign out and in again.')]],
    ),
    h2('Add the client library'),
    {
      kind: 'codeGroup',
      listings: [
        { title: 'npm', language: 'bash', code: 'npm install tidewatch-client' },
        { title: 'Python', language: 'bash', code: 'pip install tidewatch' },
        { title: 'Cargo', language: 'toml', code: '[dependencies]\ntidewatch = "4"' },
      ],
    },
    h2('Mount the sensor'),
    p(
      'Fix the stilling well to a wall that boats cannot strike, with its mouth below the lowest tide of the year.[^2] Then measure from the bracket to the nearest survey mark.',
    ),
    { kind: 'image', description: 'A stilling well bolted to a quay wall' },
    callout(
      'danger',
      'Deep water',
      p('Never work on the quay alone, and wear a life jacket.'),
      list('Tell the harbour master first.', 'Keep a ladder within reach.'),
    ),
    h3('Before you leave'),
    {
      kind: 'tasks',
      items: [
        [true, 'The cable is clipped to the wall'],
        [true, 'The lid is sealed'],
        [false, 'The first reading has arrived'],
      ],
    },
    fold(
      'If no reading arrives',
      p('List the ports, and check that your user may open the right one.'),
      code('bash', 'tidewatch ports --verbose'),
    ),
  ],
  footnotes: [
    'A drifting clock shifts every predicted tide by the same amount.',
    'Harbour charts call this level the datum.',
  ],
};

const settings: Page = {
  name: 'settings',
  title: 'Settings',
  body: [
    p(
      'Settings live in one file, which is read again whenever it changes. A value on the command line wins over the file.',
    ),
    code('yaml', 'station: north-quay\ninterval: 60\n# Heights are above the datum.\nalarm:\n  high: 4.2\n  low: 0.3', {
      title: 'tidewatch.yaml',
      numbered: true,
    }),
    h2('Options'),
    table(
      'Option | Default | Meaning',
      '`interval` | 60 | Seconds between readings',
      '`smoothing` | median | How waves are filtered out',
      '`retain` | 400 | Days of readings to keep',
      '`model` | harmonic | See [the theory](theory)',
    ),
    h2('Sidebar'),
    p('The dashboard lists your stations on the left. Set `pinned` to keep one at the top.'),
    h2('Cookies'),
    p('One cookie remembers your units.'),
    h2('Navigation'),
    list('[Back to installing](install)', '[On to questions](questions)'),
    h2('Comments'),
    p('A line that starts with a hash is ignored, so you can note why a value was chosen.'),
    h2('Footer'),
    code('yaml', 'footer: Not for navigation'),
    h2('Terms'),
    {
      kind: 'terms',
      terms: [
        ['Datum', 'The level from which heights are measured.'],
        ['Surge', 'The part of the height that weather causes.'],
        ['Slack water', 'The short while when the current turns.'],
      ],
    },
    callout(
      'note',
      'Older files',
      p('Files from the third release are converted when first read. The original stays beside the new one.'),
      table('Before | Now', '`period` | `interval`', '`keep` | `retain`'),
    ),
  ],
  footnotes: [],
};

const theory: Page = {
  name: 'theory',
  title: 'How tides are predicted',
  body: [
    p(
      'The tide is a sum of waves, each with a period that the sun and the moon fix. Only the amplitude $a_k$ and the phase $g_k$ of each wave belong to your harbour, and the recorder fits them to its readings.[^1]',
    ),
    formula('h(t) = h_0 + \\sum_{k=1}^{n} a_k \\cos(w_k t - g_k)'),
    h2('The largest waves'),
    p(
      'Four waves explain most of the movement on an open coast. In an estuary the bed distorts them, and several dozen are needed for the same accuracy.',
    ),
    table(
      'Wave | Period in hours | Cause',
      'M<sub>2</sub> | 12.42 | The moon',
      'S<sub>2</sub> | 12.00 | The sun',
      'K<sub>1</sub> | 23.93 | The tilt of both orbits',
      'O<sub>1</sub> | 25.82 | The tilt of the lunar orbit',
    ),
    h2('From pressure to height'),
    p(
      'The sensor measures pressure. Sea water weighs about 1025 kg/m<sup>3</sup>, so the depth is $\\frac{p}{d g}$ once the pressure of the air has been taken away. Fresh water from a river makes the result a little too low.',
    ),
    callout(
      'note',
      'Measuring the error',
      p('The dashboard shows the typical distance between reading and prediction.'),
      formula('e = \\sqrt{\\frac{1}{n} \\sum_i r_i^2}'),
    ),
    { kind: 'quote', text: 'A month of readings is enough for a yacht, and a year is enough for a tanker.' },
    fold(
      'The fit in code',
      code(
        'python',
        'def fit(times, heights):\n    """Solve for every wave at once."""\n    basis = waves(times)\n    return solve(basis, heights)',
        { numbered: true },
      ),
    ),
  ],
  footnotes: ['The fit is by least squares, and takes under a second for a year of readings.'],
};

const questions: Page = {
  name: 'questions',
  title: 'Common questions',
  body: [
    fold('Does it work on a lake?', p('It records the level, but there is no tide to predict.')),
    fold(
      'Can two stations share a file?',
      p('No. Give each its own folder.'),
      tabs(['By hand', [code('bash', 'mkdir south-quay')]], ['From the dashboard', [p('Choose **Add station**.')]]),
    ),
    fold(
      'What happens in a power cut?',
      p('Readings are written as they arrive, so at most one is lost. The gap is left out of the next fit.'),
    ),
    h2('Editions'),
    table('Feature | Free | Harbour', 'Predictions | Yes | Yes', 'Alarms by text message | No | Yes'),
    h2('Related pages'),
    list('[Settings](settings)', '[How tides are predicted](theory)'),
    h2('Newsletter'),
    p('Each release is announced by mail.'),
  ],
  footnotes: [],
};

export const SITE_NAME = 'Tidewatch';
export const PAGES: Page[] = [home, install, settings, theory, questions];
export const IMAGE = {
  file: 'well.svg',
  source: '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="90"><path d="M40 0h10v90H40z"/></svg>',
};
