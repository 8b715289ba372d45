// What all charts share. It uses only what Chart.js 3 and 4 have in common.

const hasCharts = typeof Chart === 'function' && parseInt(Chart.version, 10) >= 3;

// Told apart with the common kinds of colour blindness.
const palette = [
    '#d9730d', '#1f77c4', '#12a078', '#c45aa0', '#7a63d1', '#b89b00', '#49b1e0', '#8c5a3c',
    '#7d8590', '#d1403f'
];
const markers = ['circle', 'rect', 'triangle', 'rectRot'];

// The twin comes last, so that it does not take a strong colour.
const colorOrder = [...groupBy(rows, row => row.renderer).values()]
                       .map(group => group[0])
                       .sort((a, b) => measuresNoise(a) - measuresNoise(b))
                       .map(row => row.renderer);
const colorOf = row => palette[colorOrder.indexOf(row.renderer) % palette.length];

const themeColor = name => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function line(label, color, points, style = {}) {
    return {
        label,
        data: points,
        borderColor: color,
        backgroundColor: color,
        showLine: true,
        borderWidth: 1.8,
        pointRadius: points.length > 24 ? 0 : 3,
        pointHitRadius: 8,
        pointHoverRadius: 6,
        ...style,
    };
}

function contenderLine(row, points, label = contenderOf(row)) {
    const dashed = row.draw === 'whole' && drawModes.length > 1 && label !== row.renderer;
    return line(label, colorOf(row), points, {
        borderDash: dashed ? [5, 3] : [],
        pointStyle: markers[colorOrder.indexOf(row.renderer) % markers.length],
    });
}

// For a dataset that draws rings around points of the others.
const ringStyle = {
    showLine: false,
    unlisted: true,
    pointRadius: 7,
    borderWidth: 1.5,
    backgroundColor: 'transparent',
    order: -1
};

// What the rings mark, in words. A long list is folded.
function markList(items, noun) {
    const list = element('ul', {class: 'marks'}, items);
    if (items.length <= 4) return items.length > 0 && list;
    return element('details', {}, element('summary', {}, plural(items.length, noun)), list);
}

const axis = (text, options = {}) => ({title: {display: true, text}, ...options});

// Ticks at the given values and nowhere else.
function axisAt(text, values, options = {}) {
    const afterBuildTicks = scale => {
        scale.ticks = values.map(value => ({value}));
    };
    return axis(text, {
        min: Math.min(...values),
        max: Math.max(...values),
        afterBuildTicks,
        ticks: {callback: formatCount, maxRotation: 0},
        ...options
    });
}

// Round values for a logarithmic axis, as many as fit.
function logTicks(low, high, most) {
    const decades = [];
    for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power++)
        decades.push(10 ** power);
    const dense = Array.from({length: 90}, (_, i) => 1 + i / 10);
    const choices =
        [dense, [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8], [1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]];
    const ticksOf = steps =>
        decades.flatMap(decade => steps.map(step => Number((step * decade).toPrecision(3))))
            .filter(value => value >= low && value <= high);
    return choices.map(ticksOf).find(ticks => ticks.length <= most) ?? ticksOf([1]);
}

function rangeOf(times) {
    const positive = times.filter(time => time > 0);
    return [
        positive.reduce((a, b) => Math.min(a, b), Infinity),
        positive.reduce((a, b) => Math.max(a, b), 0)
    ];
}

// Fits the values. A narrow range holds too few round values for a logarithmic axis, and looks the
// same on a linear one.
function fittedAxis(text, values) {
    const [low, high] = rangeOf(values);
    if (high < 3 * low)
        return axis(
            text, {suggestedMin: low / 1.05, suggestedMax: high * 1.05, ticks: {maxTicksLimit: 7}});
    const [min, max] = [low / 1.15, high * 1.15];
    return axisAt(
        `${text} (log scale)`, logTicks(min, max, 8),
        {type: 'logarithmic', min, max, ticks: {callback: String}});
}

// Starts at zero, unless the times span so much that the small ones would vanish.
function timeAxis(times) {
    const [low, high] = rangeOf(times);
    return high > 8 * low ? fittedAxis('ms per frame', times) :
                            axis('ms per frame', {beginAtZero: true});
}

const coordinates = (datasets, name) => datasets.flatMap(set => set.data.map(point => point[name]));

// A chart is drawn once its canvas is in the page, by drawCharts.
const chartConfigs = new WeakMap();

// As text, which wraps where a canvas would cut it.
function legendOf({type, data: {datasets}}) {
    const listed = datasets.filter(set => !set.unlisted);
    if (type === 'bar' && listed.length < 2) return null;
    return element('p', {class: 'legend'}, listed.map(set => {
        const swatch = element(
            'i',
            {class: type === 'bar'      ? 'box' :
                 set.borderDash?.length ? 'dashed' :
                                          ''});
        swatch.style.color = set.backgroundColor;
        return element('span', {}, swatch, set.label);
    }));
}

function chartFigure(name, title, caption, config, ...after) {
    if (!hasCharts || !config.data.datasets.length) return null;
    const canvas = element('canvas', {
        'data-chart': name,
        role: 'application',
        tabindex: 0,
        'aria-label': `${title}. The arrow keys read its values.`
    });
    const plot = element('div', {class: 'plot'}, canvas);
    if (config.options.indexAxis === 'y')
        plot.style.height = `${Math.max(9, 4.5 + 2.1 * config.data.labels.length)}rem`;
    chartConfigs.set(canvas, config);
    const readout = element('p', {class: 'readout', 'aria-live': 'polite'});
    readByKeyboard(canvas, config, readout);
    return figure(title, caption, plot, legendOf(config), readout, after);
}

const pointText = (dataset, point) =>
    `${dataset.label}: ${point.note ?? `${formatDigits(point.y)} ms at ${point.x}`}`;

function lineChart(datasets, x, y) {
    // A tooltip is cut at the canvas's edge, so it is given short lines.
    const label = ({dataset, raw}) => wrapped(pointText(dataset, raw), 36);
    const plugins = {tooltip: {callbacks: {title: () => '', label}}};
    return {type: 'scatter', data: {datasets}, options: {scales: {x, y}, plugins}};
}

const wrapped = (text, width) =>
    text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, 'g')) ?? [text];

// Chart.js cuts a label at half of the chart's width.
function barChart(labels, datasets, x) {
    const ticks = {
        autoSkip: false,
        callback(index) {
            return wrapped(labels[index], Math.max(8, Math.floor(this.chart.width / 15)));
        }
    };
    const y = {stacked: true, grid: {display: false}, ticks};
    return {
        type: 'bar',
        data: {labels, datasets},
        options: {
            indexAxis: 'y',
            maxBarThickness: 22,
            scales: {x: {...x, ticks: {maxRotation: 0, autoSkipPadding: 12}}, y}
        }
    };
}

function drawCharts(root) {
    if (!hasCharts) return;
    Object.assign(Chart.defaults, {
        animation: false,
        maintainAspectRatio: false,
        locale: 'en',
        color: themeColor('muted'),
        borderColor: themeColor('rule')
    });
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    Chart.defaults.plugins.legend.display = false;
    for (const canvas of root.querySelectorAll('canvas'))
        new Chart(canvas, chartConfigs.get(canvas));
}

function eraseCharts(root) {
    for (const canvas of root.querySelectorAll('canvas')) Chart.getChart(canvas)?.destroy();
}
