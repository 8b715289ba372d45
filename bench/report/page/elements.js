// Builds elements. Text enters the page only as text nodes and attribute values, never as markup.

function element(tag, attributes = {}, ...children) {
    const node = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
        if (name.startsWith('on'))
            node[name] = value;
        else
            node.setAttribute(name, value);
    }
    node.append(...present(children));
    return node;
}

const present = nodes => nodes.flat(Infinity).filter(node => node || node === 0);

// Null if it would be empty.
function section(id, title, lead, ...content) {
    if (!present(content).length) return null;
    return element(
        'section', {id}, element('h2', {tabindex: -1}, title),
        lead && element('p', {class: 'lead'}, lead), content);
}

function cards(...figures) {
    return present(figures).length ? element('div', {class: 'cards'}, figures) : null;
}

function figure(title, caption, ...content) {
    const heading = element(
        'figcaption', {}, element('h3', {}, title), element('p', {class: 'caption'}, caption));
    return element('figure', {}, heading, content);
}

// Null if there is nothing to choose.
function chooser(label, options, chosen, choose) {
    if (options.length < 2) return null;
    const select = element(
        'select', {name: label, onchange: () => choose(options[select.selectedIndex])},
        options.map(option => element('option', {}, option)));
    select.selectedIndex = options.indexOf(chosen);
    return element('label', {}, label, select);
}

// A column is {title, cell(row), text, tone(row)}. One without any value is left out. The first
// names the rows, and stays in view while the others scroll.
function table(label, columns, rows) {
    const isEmpty = value => present([value]).length === 0;
    const shown = columns.filter(column => rows.some(row => !isEmpty(column.cell(row))));
    const classOf = (column, row) =>
        present([column.text && 'text', row && column.tone?.(row)]).join(' ');
    const cell = (column, row, index) => element(
        index ? 'td' : 'th', {class: classOf(column, row), ...(index ? {} : {scope: 'row'})},
        column.cell(row));
    const line = row => element('tr', {}, shown.map((column, i) => cell(column, row, i)));
    const head = element(
        'tr', {},
        shown.map(column => element('th', {class: classOf(column), scope: 'col'}, column.title)));
    return element(
        'div', {class: 'scroll', tabindex: 0, role: 'region', 'aria-label': label},
        element('table', {}, element('thead', {}, head), element('tbody', {}, rows.map(line))));
}

// Without a clipboard, as on a page that is not served securely, the button selects the text.
function copyable(text) {
    const code = element('code', {}, text);
    const copy = async ({target}) => {
        getSelection().selectAllChildren(code);
        await navigator.clipboard?.writeText(text).then(
            () => target.textContent = 'Copied', () => {});
    };
    return element('div', {class: 'copyable'}, code, element('button', {onclick: copy}, 'Copy'));
}

const shortCommit = commit => commit.replace(/^(\w{10})\w+/, '$1');

const countFormat = new Intl.NumberFormat('en');
const digitsFormat =
    new Intl.NumberFormat('en', {minimumSignificantDigits: 3, maximumSignificantDigits: 3});
const formatCount = value => Number.isFinite(value) ? countFormat.format(value) : '';
const formatDigits = value => Number.isFinite(value) ? digitsFormat.format(value) : '';
const formatRatio = value => !Number.isFinite(value) ? '' : `${value.toFixed(value < 10 ? 3 : 1)}×`;
const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
