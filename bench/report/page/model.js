// Joins the embedded tables into one object for each configuration.

const data = JSON.parse(document.getElementById('data').textContent);

const unique = values => [...new Set(values)];

function groupBy(items, keyOf) {
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        if (!groups.has(key)) groups.set(key, []);
        groups.get(key).push(item);
    }
    return groups;
}

function geometricMean(values) {
    const logs = values.filter(value => value > 0).map(Math.log);
    return Math.exp(logs.reduce((sum, value) => sum + value, 0) / logs.length);
}

const records = ({columns, rows}) =>
    rows.map(cells => Object.fromEntries(columns.map((name, i) => [name, cells[i]])));

const configs = records(data.configs);
for (const part
         of [records(data.verify), records(data.summary), records(data.compare),
             records(data.overall), data.frames.series, data.breakdowns, data.commands,
             data.differences])
    for (const record of part) Object.assign(configs[record.config], record);
const rows = configs.filter(row => row.scene);
const overallRows = configs.filter(row => !row.scene);

// A lone summary of the first release has only the mean.
for (const row of rows) row.ms = row.typical_ms ?? row.mean_ms;
const timeMeaning = rows.some(row => row.typical_ms) ?
    'Typical time: each frame’s median over the rounds, averaged over the path' :
    'Mean frame time';

const isWrong = row =>
    row.verdict === 'wrong' || row.picture === 'wrong' || Number.isFinite(row.worst_frame);
const isCompared = row => row.verdict && row.renderer !== row.baseline;
const hasInterval = row => row.speedup_low > 0 && row.speedup_high > 0;
const intervalOf = row =>
    hasInterval(row) ? `${formatRatio(row.speedup_low)} to ${formatRatio(row.speedup_high)}` : '';
const lacksIntervals = rows.some(row => isCompared(row) && row.speedup > 0 && !hasInterval(row));
const isOfOtherBuild = row => row.renderer.endsWith('@other');
const isPeer = row => !row.draw;
const measuresNoise = row => /#|-twin$/.test(row.renderer);
const contenderOf = row => isPeer(row) ? row.renderer : `${row.renderer}, ${row.draw}`;

// What a row was measured with, apart from its scene and contender. A peer leaves some parts empty.
const settingParts = {
    shading: row => row.shading && `shading ${row.shading}`,
    size: row => `${row.width}×${row.height}`,
    isa: row => row.isa,
    threads: row => row.threads && plural(row.threads, 'thread'),
    tile: row => row.tile_width && `tile ${row.tile_width}×${row.tile_height}`,
    views: row => row.views && `${plural(row.views, 'view')} a call`,
    depth: row => row.with_depth === 'true' ? 'with depth' : null,
};
const allParts = Object.keys(settingParts);
const settingOf = (row, parts = allParts) =>
    parts.map(part => settingParts[part](row)).filter(Boolean).join(', ');

// A peer goes with every setting that it does not contradict.
function sharesSetting(row, model, parts = allParts) {
    return parts.every(part => {
        const value = settingParts[part](row);
        return (!value && isPeer(row)) || value === settingParts[part](model);
    });
}

const scenes = unique(rows.map(row => row.scene));
const renderers = unique(rows.map(row => row.renderer));
const drawModes = unique(rows.map(row => row.draw).filter(Boolean));

// A setting is named by the parts that vary, which fits a narrow screen. A default tile follows the
// other parts, and names nothing by itself.
const variantRows = rows.filter(row => !isPeer(row));
const settingCount = parts => unique(variantRows.map(row => settingOf(row, parts))).length;
const untiledParts = allParts.filter(part => part !== 'tile');
const varyingParts = (settingCount(untiledParts) < settingCount(allParts) ? allParts : untiledParts)
                         .filter(part => settingCount([part]) > 1);
const settings = groupBy(variantRows, row => settingOf(row, varyingParts));

function runOption(name) {
    const word = data.run.options?.find(option => option.startsWith(`--${name}=`));
    return word?.slice(name.length + 3);
}

// The smallest ratio that counts as a difference.
const threshold = 1 + Number(runOption('threshold') ?? 2) / 100;

// What the reader has chosen to see. The address keeps it, so that a link shows the same.
const view = {};

function readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    for (const name of ['scene', 'setting', 'peers', 'renderer', 'trend', 'workload'])
        view[name] = asked.get(name);
    if (!scenes.includes(view.scene)) view.scene = scenes[0];
    if (!settings.has(view.setting)) view.setting = [...settings.keys()][0];
    if (view.peers !== 'shown') view.peers = 'hidden';
    return asked;
}

function writeAddress(choice) {
    const asked = new URLSearchParams(location.hash.slice(1));
    for (const [name, value] of Object.entries(choice)) asked.set(name, value);
    history.replaceState(null, '', `#${asked}`);
}

// A peer's times lie so far off that the variants' lines would merge.
const getsLine = row => !measuresNoise(row) && (!isPeer(row) || view.peers === 'shown');

function rowsInView(among = rows) {
    const model = settings.get(view.setting)?.[0];
    return among.filter(row => !model || sharesSetting(row, model));
}
