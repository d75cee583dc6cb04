// What common programs do, as far as their names and first arguments tell.

const set = (words: string) => new Set(words.split(' '));

export const SHELLS = set('bash sh zsh dash fish pwsh powershell powershell.exe');

/** Run the rest of their line. */
export const WRAPPERS = set(
  'npx bunx pnpx uvx env time sudo nice nohup command exec timeout rtk if then else elif do while until ! {',
);
export const TWO_WORD_WRAPPERS = new Map(
  Object.entries({
    uv: 'run',
    poetry: 'run',
    pipenv: 'run',
    pdm: 'run',
    bundle: 'exec',
    pnpm: 'exec',
    npm: 'exec',
    yarn: 'dlx',
    rtk: 'proxy',
  }),
);

/** Only steer the shell. */
export const STEERING = set('cd pushd popd export set unset source . for done fi esac case } true : local wait trap');

/** Their first argument says what they do. */
export const RUNNERS = set(
  'git gh npm pnpm yarn bun deno cargo go make just mise task mix dotnet mvn mvnw gradle gradlew docker kubectl helm terraform pip uv poetry brew apt apt-get swift flutter dart rake rails composer',
);
export const OPTIONS_WITH_VALUE = set(
  '-C --prefix --cwd --filter --dir --workspace --git-dir -g --glob -t --type -A -B -m',
);

export const INTERPRETERS = set('node python python3 ruby php perl tsx ts-node bash sh zsh bun deno');

export const READERS = set('cat head tail less more nl bat sed get-content');
export const PRINTERS = set('cat echo printf');
export const MATCHERS = set('grep egrep fgrep rg ag ack select-string');
export const FINDERS = set('find fd');
export const QUERIERS = set('psql sqlite3 mysql mongosh duckdb');

/** Pass on whole lines of their input, so a search's lines can still be counted after them. */
export const LINE_FILTERS = set('head tail sort uniq cut grep rg sed');

export const INSPECTORS = set(
  'ls tree pwd wc stat file du df which type echo printf sort uniq cut tr awk jq yq diff cmp test [ [[ basename dirname realpath readlink date whoami uname ps column xxd od get-childitem',
);
const verbs = (program: string, subcommands: string) => subcommands.split(' ').map((word) => `${program} ${word}`);

export const INSPECTING_VERBS = new Set([
  ...verbs(
    'git',
    'log diff status show blame grep ls-files ls-tree rev-parse rev-list merge-base describe shortlog cat-file reflog',
  ),
  ...verbs('gh pr', 'view list diff checks status'),
  ...['gh issue', 'gh run', 'gh repo', 'gh release'].flatMap((program) => verbs(program, 'view list')),
]);

export const CHECKERS = set(
  'pytest jest vitest mocha ava tap playwright cypress rspec phpunit tox nox unittest ctest tsc vue-tsc eslint biome oxlint stylelint mypy pyright ruff flake8 pylint rubocop golangci-lint staticcheck shellcheck make ninja gcc g++ clang javac rustc xcodebuild',
);

/** In a runner's subcommand or a script's name. */
export const CHECK_WORD =
  /(?:^|[:_./-])(?:t|tests?|build|lint|check|typecheck|tsc|vet|clippy|compile|verify|nextest|credo|dialyzer|precommit)(?:$|[:_.-])/;

export const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|spec)\/|(?:^|\/)tests?[._][^/]*$|[._](?:test|spec)\.[^/]+$/;

/** Exit with 1 to say "no". */
export const ANSWERERS = set('grep egrep fgrep rg diff cmp test [ [[');
