// What a file is for, as far as its path within the project tells.

const PROSE = /\.(?:mdx?|rst|txt|adoc)$|(?:^|\/)docs\//i;

const TEST = /(?:^|\/)(?:tests?|__tests__)\/|(?:^|\/)test[_.][^/]*$|(?:\.test|\.spec|_test)\.[^/]+$/i;

const OPERATIONS_FOLDER = /(?:^|\/)(?:\.github\/workflows|\.circleci|\.devcontainer|\.ci|deploy|k8s|helm|terraform)\//i;
const OPERATIONS_FILE = new RegExp(
  `(?:^|/)(?:${[
    '(?:Docker|Container|Jenkins|Proc|Gem|Pip)file[^/]*',
    '(?:docker-)?compose[^/]*\\.ya?ml',
    '\\.(?:gitlab-ci\\.yml|dockerignore|nvmrc|node-version|python-version|tool-versions)',
    '(?:package|package-lock|composer|vercel)\\.json',
    '(?:Cargo|pyproject|fly|netlify|wrangler|mise)\\.toml',
    'requirements[^/]*\\.txt',
    'pnpm-lock\\.yaml',
    'go\\.(?:mod|sum)',
    'pom\\.xml',
    '[^/]+\\.(?:lock|tf|gradle)',
  ].join('|')})$`,
  'i',
);

const SCRATCH = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))\/|\/appdata\/local\/temp\//;

/** The plans and memories that an agent keeps in its own hidden folder. */
const AGENT_NOTES = /^(?:\/|[a-z]:).*\/\.[\w-]+\/(?:plans|projects\/[^/]+\/memory)\//i;

export const isScratchFile = (path: string): boolean => SCRATCH.test(path) || AGENT_NOTES.test(path);

export const isTestFile = (path: string): boolean => TEST.test(path);

export const isOperationsFile = (path: string): boolean => OPERATIONS_FILE.test(path) || OPERATIONS_FOLDER.test(path);

export const isProseFile = (path: string): boolean => PROSE.test(path) && !isOperationsFile(path);
