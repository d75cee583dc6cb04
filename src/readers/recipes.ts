// How each agent is told which model to use, and how it keeps a prompt for reuse. In a path, `*` stands for a name.

/** A file in a project or a home folder that defines a command or a subagent, and can name its model. */
export interface Definition {
  readonly files: readonly string[];
  line(model: string, vendor: string): string;
}

export interface Recipes {
  readonly command?: Definition;
  readonly subagent?: Definition;
  /** The option of its program that sets the model. */
  option?(model: string, vendor: string): string;
  /** What a user types in a session to choose a model. */
  choice?(model: string): string;
  readonly reusable?: {
    readonly file: string;
    /** How it is called. */
    readonly call: string;
    text(name: string, description: string, prompt: string): string;
  };
}

// A JSON string is a valid string in YAML and in TOML too.
const quoted = JSON.stringify;
const yamlModel = (model: string) => `model: ${model}`;
const option = (model: string) => `--model ${model}`;

const plain = (_name: string, _description: string, prompt: string) => `${prompt}\n`;
const described = (_: string, description: string, prompt: string) =>
  `---\ndescription: ${quoted(description)}\n---\n\n${prompt}\n`;
const skill = (name: string, description: string, prompt: string) =>
  `---\nname: ${name}\ndescription: ${quoted(description)}\n---\n\n${prompt}\n`;

const slashCommand = (file: string, text = described) => ({ file, call: '/*', text });

const openCodeFiles = (kind: string): Definition => ({
  files: ['.opencode', '.config/opencode'].flatMap((folder) => [`${folder}/${kind}s/*.md`, `${folder}/${kind}/*.md`]),
  line: (model, vendor) => yamlModel(`${vendor}/${model}`),
});

const RECIPES: Readonly<Record<string, Recipes>> = {
  'claude-code': {
    command: { files: ['.claude/commands/*.md', '.claude/skills/*/SKILL.md'], line: yamlModel },
    subagent: { files: ['.claude/agents/*.md'], line: yamlModel },
    option,
    choice: (model) => `/model ${model}`,
    reusable: slashCommand('.claude/commands/*.md'),
  },
  codex: {
    subagent: { files: ['.codex/agents/*.toml'], line: (model) => `model = ${quoted(model)}` },
    option,
    reusable: { file: '.agents/skills/*/SKILL.md', call: '$*', text: skill },
  },
  opencode: {
    command: openCodeFiles('command'),
    subagent: openCodeFiles('agent'),
    option: (model, vendor) => option(`${vendor}/${model}`),
    reusable: slashCommand('.opencode/commands/*.md'),
  },
  'gemini-cli': {
    subagent: { files: ['.gemini/agents/*.md'], line: yamlModel },
    option,
    reusable: slashCommand(
      '.gemini/commands/*.toml',
      (_, description, prompt) => `description = ${quoted(description)}\nprompt = ${quoted(prompt)}\n`,
    ),
  },
  'qwen-code': { option, reusable: slashCommand('.qwen/commands/*.md') },
  'copilot-chat': { reusable: slashCommand('.github/prompts/*.prompt.md') },
  'copilot-cli': { reusable: slashCommand('.github/skills/*/SKILL.md', skill) },
  cursor: { reusable: slashCommand('.cursor/commands/*.md', plain) },
  cline: { reusable: { file: '.clinerules/workflows/*.md', call: '/*.md', text: plain } },
  pi: { option, reusable: slashCommand('.pi/prompts/*.md') },
};

export const recipesOf = (agent: string): Recipes => RECIPES[agent] ?? {};
