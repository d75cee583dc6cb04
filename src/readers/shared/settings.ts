import path from 'node:path';
import type { Offer, SettingEntry, SettingsFile } from '../../model/agent-settings';

export const ONLY_IF_TRUSTED = 'It counts only once you have told the agent to trust this project.';

export const set = (key: readonly string[], value: unknown): SettingEntry => ({ path: key, value });

export const addToList = (key: readonly string[], item: unknown): SettingEntry => ({ path: key, item, isListed: true });

export const tableKeys = (table: unknown): string[] => (typeof table === 'object' && table ? Object.keys(table) : []);

/** A project's file, if there is a project. Its `paths` are given from the project's root. */
export const projectFile = (project: string | null, file: SettingsFile): SettingsFile[] =>
  project === null ? [] : [{ ...file, paths: file.paths.map((name) => path.join(project, name)) }];

/** The entries that turn these offers off, by how the agent does it for each kind. */
export const turnedOff = (
  offers: readonly Offer[],
  byKind: Partial<Record<Offer['kind'], (name: string) => SettingEntry | SettingEntry[]>>,
): SettingEntry[] => offers.flatMap(({ kind, name }) => byKind[kind]?.(name) ?? []);

/** Plugins are set by `name@marketplace`, and a log has only the name. */
export const pluginKeys = (table: unknown, name: string): string[] =>
  tableKeys(table).filter((key) => key.startsWith(`${name}@`));
