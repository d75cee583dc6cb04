// How an agent is told which model to use, and how it keeps a prompt for reuse. In a path, `*` stands for a name.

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
export const quoted = JSON.stringify;
export const yamlModel = (model: string) => `model: ${model}`;
export const modelOption = (model: string) => `--model ${model}`;

export const plainPrompt = (_name: string, _description: string, prompt: string) => `${prompt}\n`;
const described = (_: string, description: string, prompt: string) =>
  `---\ndescription: ${quoted(description)}\n---\n\n${prompt}\n`;
export const skillPrompt = (name: string, description: string, prompt: string) =>
  `---\nname: ${name}\ndescription: ${quoted(description)}\n---\n\n${prompt}\n`;

export const slashCommand = (file: string, text = described) => ({ file, call: '/*', text });
