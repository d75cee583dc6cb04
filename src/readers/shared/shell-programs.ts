// What common programs do, as far as their names and first arguments tell.

export const enum Trait {
  Shell = 1 << 0,
  /** Runs the rest of its line. */
  Wraps = 1 << 1,
  /** Only steers the shell. */
  Steers = 1 << 2,
  /** Its first argument says what it does. */
  Runner = 1 << 3,
  Interpreter = 1 << 4,
  Reads = 1 << 5,
  Prints = 1 << 6,
  Matches = 1 << 7,
  Finds = 1 << 8,
  Queries = 1 << 9,
  /** Passes on whole lines of its input, so a search's lines can still be counted after it. */
  FiltersLines = 1 << 10,
  Inspects = 1 << 11,
  /** Exits with 1 to say "no". */
  Answers = 1 << 12,
  Checks = 1 << 13,
  /** With some options. */
  EditsInPlace = 1 << 14,
}

const PROGRAMS: [Trait, string][] = [
  [Trait.Shell, 'bash sh zsh dash fish pwsh powershell powershell.exe'],
  [
    Trait.Wraps,
    'npx bunx pnpx uvx env time sudo nice nohup command exec timeout rtk if then else elif do while until ! {',
  ],
  [Trait.Steers, 'cd pushd popd export set unset source . for done fi esac case } true : local wait trap'],
  [
    Trait.Runner,
    'git gh npm pnpm yarn bun deno cargo go make just mise task mix dotnet mvn mvnw gradle gradlew docker kubectl helm terraform pip uv poetry brew apt apt-get swift flutter dart rake rails composer',
  ],
  [Trait.Interpreter, 'node python python3 ruby php perl tsx ts-node bash sh zsh bun deno'],
  [Trait.Reads, 'cat head tail less more nl bat sed get-content'],
  [Trait.Prints, 'cat echo printf'],
  [Trait.Matches, 'grep egrep fgrep rg ag ack select-string'],
  [Trait.Finds, 'find fd'],
  [Trait.Queries, 'psql sqlite3 mysql mongosh duckdb'],
  [Trait.FiltersLines, 'head tail sort uniq cut grep rg sed'],
  [
    Trait.Inspects,
    'ls tree pwd wc stat file du df which type echo printf sort uniq cut tr awk jq yq diff cmp test [ [[ basename dirname realpath readlink date whoami uname ps column xxd od get-childitem',
  ],
  [Trait.Answers, 'grep egrep fgrep rg diff cmp test [ [['],
  [
    Trait.Checks,
    'pytest jest vitest mocha ava tap playwright cypress rspec phpunit tox nox unittest ctest tsc vue-tsc eslint biome oxlint stylelint mypy pyright ruff flake8 pylint rubocop golangci-lint staticcheck shellcheck make ninja gcc g++ clang javac rustc xcodebuild',
  ],
  [Trait.EditsInPlace, 'sed perl'],
];

const TRAITS = new Map<string, number>();
for (const [trait, names] of PROGRAMS)
  for (const name of names.split(' ')) TRAITS.set(name, (TRAITS.get(name) ?? 0) | trait);

/** As a sum of `Trait`s. */
export const traitsOf = (name: string): number => TRAITS.get(name) ?? 0;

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

export const OPTIONS_WITH_VALUE = new Set(
  '-C --prefix --cwd --filter --dir --workspace --git-dir -g --glob -t --type -A -B -m'.split(' '),
);

export const INSPECTING_VERB =
  /^(?:git (?:log|diff|status|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|merge-base|describe|shortlog|cat-file|reflog)|gh pr (?:view|list|diff|checks|status)|gh (?:issue|run|repo|release) (?:view|list))$/;

/** In a runner's subcommand or a script's name. */
export const CHECK_WORD =
  /(?:^|[:_./-])(?:t|tests?|build|lint|check|typecheck|tsc|vet|clippy|compile|verify|nextest|credo|dialyzer|precommit)(?:$|[:_.-])/;

export const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|spec)\/|(?:^|\/)tests?[._][^/]*$|[._](?:test|spec)\.[^/]+$/;
