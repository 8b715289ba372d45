// The list of runs, and the links to what a published site keeps of each.

const formatDate = date => date.slice(0, 16).replace('T', ' ');

function runLinks(id, only) {
    const kept = data.site && Object.hasOwn(data.site.files, id) ? data.site.files[id] : [];
    const files = kept.filter(file => only?.includes(file) ?? true);
    const link = file => element(
        'a', {href: `${data.site.root}runs/${encodeURIComponent(id)}/${encodeURIComponent(file)}`},
        file === 'report.html' ? 'report' : file);
    return files.length > 0 &&
        element('span', {class: 'links'}, files.map(file => [link(file), ' ']));
}

// A run whose shards ran on several machines is listed for each.
const allRuns =
    trendMachines
        .flatMap(
            ({name, runs}) =>
                runs.map(([id, date, commit, wrong]) => ({id, date, commit, wrong, machine: name})))
        .sort(
            (a, b) => a.date === b.date ? 0 :
                a.date < b.date         ? 1 :
                                          -1);

function runSection() {
    if (!allRuns.length) return null;
    const columns = [
        {
            title: 'date (UTC)',
            text: true,
            cell: run => [formatDate(run.date), ' ', runLinks(run.id, ['report.html'])]
        },
        {
            title: 'failures',
            text: true,
            cell: run => run.wrong > 0 && plural(run.wrong, 'wrong row'),
            tone: () => 'wrong'
        },
        {title: 'commit', text: true, cell: run => shortCommit(run.commit)},
        {title: 'machine', text: true, cell: run => run.machine},
        {
            title: 'files',
            text: true,
            cell: run => runLinks(run.id, ['summary.csv', 'compare.csv', 'overall.csv', 'run.json'])
        },
    ];
    const history = data.site && [
        'The times of all runs are in ',
        element('a', {href: `${data.site.root}history.csv`}, 'history.csv'), '.'
    ];
    return section('runs', 'Runs', history, element('figure', {}, table('Runs', columns, allRuns)));
}
