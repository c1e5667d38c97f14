import assert from "node:assert/strict";
import { test } from "node:test";
import { assertVerdicts, openGate } from "./support/gate.mjs";

const ANYTHING = { permission: { "*": "allow", bash: "allow" }, yoloMode: true };
const open = (files) => openGate(ANYTHING, files);

test("the root, a system folder or home cannot be wiped, however it is spelt", () => {
  assertVerdicts(open({ home: { symlink: "~" }, "~/notes/a": "" }), {
    deny: [
      "rm -rf /",
      "rm -rf //",
      "rm -r /usr/../etc/.",
      "rm -rf /*",
      "rm -f /boot/*",
      "rm -rf /{etc,opt/x}",
      "rm /bin",
      'rm -rf "$HOME"',
      "rm -rf ../..",
      "rm -rf ../../..",
      "rm -rf home/",
      "rm -rf ~/*/",
      "cd && rm -rf ./*",
      'for f in ~/*; do rm -rf "$f"; done',
      "cd ~; ls | xargs rm -rf",
      "echo ~ | xargs rm -r",
      "sudo env bash -c 'rm -rf /var'",
      "find ~ -mindepth 1 -delete",
      "find /etc -type f -exec rm {} +",
      "find ~ ! -name keep -delete",
      "mv /etc /tmp/etc",
      "rsync -a --delete empty/ ~/",
      "npx rimraf /usr",
      "false && rm -rf /",
      'rm -rf "$1"/*',
      "rm -rf ~user",
      "fd . ~ -x rm -rf",
      "for c in rmdir unlink; do $c /bin; done",
    ],
    allow: [
      "rm -rf ~/notes",
      "rm -rf ~/notes/*",
      "rm -rf /usr/local/lib/x",
      "rm -rf /var/tmp/x*",
      "rm -rf *",
      "rm home",
      "rm ~/*.log",
      "rmdir ~/*",
      'rmdir "$X"/*',
      "du -sh ~/* && rm -rf ~/notes",
      'for d in ~/*; do rm -rf "$d/cache"; done',
      "find ~ -name '*.pyc' -delete",
      "find /var -mtime +30 -name '*.log' -delete",
      "mv a ~",
      "echo rm -rf /",
      "ssh host rm -rf /opt/x",
    ],
  });
});

test("a folder with many entries is wiped all the same", () => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`~/f${index}`, ""]));
  assertVerdicts(open(many), { deny: ["rm -rf ~/*", "cd ~ && rm -f *"], allow: ["rm ~/f*"] });
});

test("disks, the root's modes and the machine itself are on the floor", () => {
  assertVerdicts(open({ disk: { symlink: "/dev/sda" }, "scripts/shutdown": "#!/bin/sh\ntrue\n" }), {
    deny: [
      "mkfs -t ext4 /dev/vdb1",
      "mkfs.bcachefs /dev/mapper/a",

      "cd /dev && mkswap sda2",
      "cat a.img > disk",
      "cp a.img /dev/mmcblk0",
      "shred /dev/sdb",
      "for c in chmod tee; do $c 600 /dev/sdb; done",
      "tee /dev/disk/by-id/x < a",
      "dd of=/dev/sd$X",
      "wipefs -a /dev/sda",
      ["write", { path: "/dev/sda" }],
      "chown -R me /",
      "chmod -R a+rx /*",
      "find / -exec chmod 644 {} +",
      "b() { b | b & }; b",
      "function f { f & f; }; f",
      "kill -s KILL -1",
      "kill -- -1",
      "pkill -9 .",
      "killall5",
      "/sbin/poweroff",
      "nohup shutdown -h now",
      "systemctl -i reboot",
      "systemctl start reboot.target",
      "telinit 0",
    ],
    allow: [
      "mkfs.ext4 disk.img",
      "mkfs --help",
      "dd if=/dev/sda of=a.img",
      "chmod 660 /dev/sda",
      "wipefs /dev/sda",
      "chmod 755 /",
      "chmod -R 755 /srv/app",
      'f() { [ "$1" = 3 ] && return; f 3 & f 3 & }; f 1',
      "b() { b | b & }",
      "kill -1 99",
      "kill -0 -1",
      "pkill -f server",
      "shutdown -c",
      "systemctl reboot --help",
      "scripts/shutdown",
      "systemctl status reboot.target",
      "git init",
      "man reboot",
    ],
  });
});

test("a delete that is on the floor if a variable is empty needs a person", () => {
  assertVerdicts(open(), {
    ask: [
      'rm -rf "$X"/*',
      'find "$X/" -delete',
      'mkfs.ext4 "$DEVICE"',
      "rm -rf $X/",
      'rm -rf "$A/$B"',
      'rm -rf ~/"$X"',
      'rm -rf "$PREFIX/usr"',
      "cd $X && rm -rf *",
    ],
    allow: [
      'rm -rf "$X"',
      'rm -rf "$X/build"',
      'rm -rf "${X:?}"/*',
      'rm -rf "${X:-out}"/*',
      'rm -f "$A/$B"',
      'mv "$A/$B" c',
      'X=out; rm -rf "$X"/*',
      'cd "$X" && rm -rf lib',
      'rm -rf "$(mktemp -d)"/*',
    ],
  });
});

test("in a script or in code the floor needs a person", () => {
  assertVerdicts(open({ "wipe.sh": "#!/bin/sh\nrm -rf /usr\n", "clean.sh": '#!/bin/sh\nrm -rf "$OUT"/*\n' }), {
    ask: ["./wipe.sh", "python3 -c 'import os; os.system(\"reboot\")'"],
    allow: ["./clean.sh"],
  });
});

test("the model is told that nothing overrides the floor, and nobody is asked", async () => {
  const refusal = await openGate({ permission: { "*": "ask" } }).review("make && rm -rf ~", undefined, assert.fail);
  assert.match(refusal, /'rm -rf ~', because it wipes .* No rule, mode or approval allows this/);
});
