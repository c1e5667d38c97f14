/** The names that ripgrep's common types select in any version. */
const TYPES = new Map(
  Object.entries({
    c: "*.[chH] *.[chH].in *.cats",
    cpp: "*.[ChH] *.[ChH].in *.[ch]pp *.[ch]pp.in *.[ch]xx *.[ch]xx.in *.cc *.cc.in *.hh *.hh.in *.inl",
    "cs csharp": "*.cs",
    css: "*.css *.scss",
    dart: "*.dart",
    elixir: "*.eex *.ex *.exs *.heex *.leex *.livemd",
    go: "*.go",
    html: "*.ejs *.htm *.html",
    java: "*.java *.jsp *.jspx *.properties",
    js: "*.cjs *.js *.jsx *.mjs *.vue",
    json: "*.json *.sarif composer.lock",
    kotlin: "*.kt *.kts",
    lua: "*.lua",
    "md markdown": "*.markdown *.md *.mdown *.mdwn *.mdx *.mkd *.mkdn",
    php: "*.php *.php[3-8] *.pht *.phtml",
    "py python": "*.py *.pyi",
    ruby: "*.gemspec *.rake *.rb *.rbw .irbrc Gemfile Rakefile config.ru",
    rust: "*.rs",
    scala: "*.sbt *.scala",
    sql: "*.psql *.sql",
    svelte: "*.svelte *.svelte.ts",
    swift: "*.swift",
    toml: "*.toml Cargo.lock",
    "ts typescript": "*.cts *.mts *.ts *.tsx",
    vue: "*.vue",
    xml: "*.dtd *.rng *.sch *.xhtml *.xjb *.xml *.xml.dist *.xsd *.xsl *.xslt",
    yaml: "*.yaml *.yml",
  }).flatMap(([names, globs]) => names.split(" ").map((name) => [name, globs] as const)),
);

/** Any other type may select any file. */
export const globsOfType = (type: string): string[] => (TYPES.get(type) ?? "*").split(" ");
