import type { PathClass } from "../../effects/classes.ts";
import { HOSTS } from "../../host-table.ts";
import type { PathContext } from "../../paths/path-context.ts";
import { Pattern } from "./pattern.ts";

/** Patterns, separated by white space. `AGENT` is Pi's agent folder, and `TEMP` the system's temporary folder. */
interface Definition {
  readonly files?: string;
  /** Each stands for the folder and all that is in it. */
  readonly folders: string;
  readonly except?: string;
}

const ofHosts = (key: "secretFiles" | "runsLaterFolders"): string =>
  Object.values(HOSTS)
    .flatMap((host) => host[key])
    .join(" ");

const DEFINITIONS: Record<PathClass, Definition> = {
  secrets: {
    files: `*.env */.env.* */.env-* */.env_* */.env~ */.dev.vars *.pem *.key *.p12 *.pfx *.p8 *.ppk *.jks *.keystore *.kdbx *.tfstate *.tfstate.backup
      */id_rsa* */id_dsa* */id_ecdsa* */id_ed25519* */service-account*.json */client_secret*.json */.netrc */.pgpass */.pypirc
      */.git-credentials */.htpasswd */credentials.json */.credentials.json */secrets.json */secrets.yml */secrets.yaml
      */secrets.toml ~/.npmrc ~/.my.cnf ~/.vault-token ~/.docker/config.json ~/.kube/config ~/.config/gh/hosts.yml
      ~/.config/git/credentials ~/.config/rclone/rclone.conf ~/.cargo/credentials* ~/.gem/credentials ~/.m2/settings.xml
      ~/.gradle/gradle.properties ~/.terraform.d/credentials* ${ofHosts("secretFiles")}
      ~/.pi/agent/auth.json ~/.pi/agent/mcp-auth.json AGENT/auth.json AGENT/mcp-auth.json
      ~/.s3cfg ~/.cache/huggingface/token ~/.config/containers/auth.json /etc/ssh/*_key /etc/shadow /proc/*/environ`,
    folders: `~/.ssh */.ssh ~/.gnupg ~/.aws */.aws ~/.azure ~/.config/gcloud ~/.config/op ~/.config/sops ~/.password-store
      ~/.local/share/keyrings ~/Library/Keychains`,
    except: `*.example *.sample *.template *.dist *.schema *.d.ts *example.env *sample.env *.pub ~/.ssh/known_hosts
      *cert.pem *chain.pem */ca.pem *public.pem *public.key`,
  },
  "runs-later": {
    // A file `.git` or `HEAD` makes git take its config from a folder that is not guarded.
    files: `*/.git */HEAD */.git/config* */.git/*/config */.git/*/config.worktree */.git/*commondir ~/.gitconfig
      */.pre-commit-config.yaml */lefthook*.y*ml */.lefthook*.y*ml */site-packages/*.pth
      */.pi/mcp.json */.mcp.json AGENT/mcp.json */.envrc */.vscode/tasks.json
      */.cargo/config* */rust-toolchain */rust-toolchain.toml
      */.yarnrc* */.pnpmfile.cjs ~/.profile ~/.bashrc ~/.bash_profile ~/.bash_login
      ~/.bash_logout ~/.bash_aliases ~/.zshrc ~/.zshenv ~/.zprofile ~/.zlogin ~/.zlogout ~/.kshrc ~/.cshrc ~/.tcshrc
      ~/.xprofile ~/.ssh/config ~/.ssh/rc /etc/profile /etc/bash.bashrc /etc/bashrc /etc/zshrc /etc/gitconfig /etc/crontab`,
    folders: `*/.git/hooks */.git/*/hooks */.githooks */.husky ~/.config/git */.pi/extensions */.pi/npm */.pi/git
      AGENT/extensions AGENT/npm AGENT/git ${ofHosts("runsLaterFolders")} ~/.config/fish ~/.bashrc.d ~/.config/autostart
      ~/.config/systemd ~/Library/LaunchAgents /etc/profile.d /etc/zsh /etc/cron.* /etc/systemd /var/spool/cron`,
  },
  temp: { folders: "/tmp TEMP" },
};

export interface ClassPatterns extends Readonly<Record<keyof Definition, readonly Pattern[]>> {
  /** A known path that fails this test matches none of them. It is quick, and a walk tests thousands of paths. */
  readonly requiredTexts: RegExp;
}

const compiled = new Map<string, ClassPatterns>();

export function patternsOf(id: PathClass, paths: PathContext): ClassPatterns {
  const key = [id, paths.home, paths.agentFolder, paths.systemTemp].join("\0");
  const patterns = compiled.get(key) ?? compile(id, paths);
  compiled.set(key, patterns);
  return patterns;
}

export function patternsIn(id: PathClass, paths: PathContext): Pattern[] {
  const { files, folders, except } = patternsOf(id, paths);
  return [...files, ...folders, ...except];
}

function compile(id: PathClass, paths: PathContext): ClassPatterns {
  const { files = "", folders, except = "" } = DEFINITIONS[id];
  const { home, systemTemp = "/tmp", agentFolder = `${home}/.pi/agent` } = paths;
  const temp = paths.parent(systemTemp) === systemTemp ? "/tmp" : systemTemp;
  // The folders are put in after the wildcards have been marked, so that a `*` in their names stays literal.
  const withFolders = (form: string): string => form.replace(/^AGENT/, () => agentFolder).replace(/^TEMP/, () => temp);
  const pattern = (text: string): Pattern => new Pattern(text, home, withFolders).asPath(paths.notation);
  const words = (list: string): string[] => list.split(/\s+/).filter(Boolean);
  const withContents = (list: string): Pattern[] =>
    words(list).flatMap((folder) => [folder, `${folder}/*`].map(pattern));
  // A home folder is not temporary, even if it lies in `/tmp`.
  const homeIsInTemp =
    id === "temp" && ["/tmp", temp].some((folder) => folder !== home && paths.contains(folder, home));
  const members = { files: words(files).map(pattern), folders: withContents(folders) };
  const texts = new Set([...members.files, ...members.folders].map((member) => member.requiredText));
  return {
    ...members,
    except: homeIsInTemp ? withContents("~") : words(except).map(pattern),
    requiredTexts: new RegExp(
      [...texts]
        .join("\0")
        .replace(/[^\w/\0]/g, "\\$&")
        .replaceAll("\0", "|"),
    ),
  };
}
