// Every row as a table, and the facts of the run.

function resultTable() {
    const column = (name, format) =>
        ({title: name.replaceAll('_', ' '), cell: row => format(row[name])});
    const {columns} = data.summary;
    const times =
        [rows.some(row => row.typical_ms) ? 'typical_ms' : 'mean_ms', 'p50_ms', 'p95_ms', 'p99_ms'];
    // A column that is appended to summary.csv shows here by itself.
    const appended =
        columns.slice(columns.indexOf('picture') + 1).filter(name => !data.counters.includes(name));
    const formatAny = value =>
        Number.isInteger(value) ? formatCount(value) : formatDigits(value) || value;
    return table(
        'All rows',
        [
            {
                title: 'scene and contender',
                text: true,
                cell: row => [row.scene, element('small', {}, present([
                                                                  contenderOf(row),
                                                                  settingOf(row, varyingParts)
                                                              ]).join(', '))]
            },
            ...times.map(name => column(name, formatDigits)),
            {title: 'speed-up', cell: row => isCompared(row) ? formatRatio(row.speedup) : ''},
            {title: 'interval', cell: row => isCompared(row) ? intervalOf(row) : ''},
            {title: 'verdict', text: true, cell: row => row.verdict, tone: row => row.verdict},
            ...['rounds', 'wrong_pixels', 'wrong_colors', ...appended].map(
                name => column(name, formatAny)),
        ],
        rows);
}

// A long table is built when it is asked for.
function tableSection() {
    if (!rows.length) return null;
    if (rows.length <= 60)
        return section('rows', 'All rows', '', element('figure', {}, resultTable()));
    const details = element(
        'details', {ontoggle: () => details.children.length > 1 || details.append(resultTable())},
        element('summary', {}, `Show ${plural(rows.length, 'row')}`));
    return section('rows', 'All rows', '', element('figure', {}, details));
}

const shellWord = word =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll('\'', '\'\\\'\'')}'`;

const describeInput = ({file, edition, bytes, hash}) =>
    element('div', {}, present([file, edition, plural(bytes, 'byte'), hash]).join(', '));

function factSection() {
    const {run} = data;
    const {topology, binding} = run;
    const command = words => words?.length && element('code', {}, words.map(shellWord).join(' '));
    const facts = {
        'Command': command(run.command),
        'Options': command(run.options),
        'Run': run.run_id,
        'Files': data.site && runLinks(run.run_id),
        'Shards': run.merged_from && `merged from ${run.merged_from.length}`,
        'Version': present([run.version, run.commit]).join(', '),
        'Build': present([run.compiler, run.build_type, run.flags]).join(', '),
        'Other build': run.against &&
            present(['version', 'commit', 'compiler', 'build_type', 'flags'].map(
                        key => run.against[key]))
                .join(', '),
        'Scene files': run.inputs?.length && run.inputs.map(describeInput),
        'CPU': run.cpu ?? run.machine,
        'Topology': topology &&
            [
                plural(topology.packages, 'package'), plural(topology.cores, 'core'),
                plural(topology.hardware_threads, 'hardware thread')
            ].join(', '),
        'Binding': binding && `${binding.to}${binding.refused ? ' (refused)' : ''}`,
        'System': run.system,
    };
    const entries =
        Object.entries(facts)
            .filter(([, value]) => value)
            .map(([name, value]) => [element('dt', {}, name), element('dd', {}, value)]);
    return section(
        'facts', 'How this was measured', '',
        entries.length > 0 && element('figure', {}, element('dl', {}, entries)));
}
