/**
 * A seccomp program that blocks what namespaces leave open. A read-only mount does not stop a connection to a Unix
 * socket, and one may appear anywhere at any time. So unless Landlock guards them, the command may not create Unix
 * sockets at all. Virtual machine sockets and the kernel's keyring belong to no namespace, and io_uring could create
 * sockets without a system call.
 */

interface Processor {
  /** The `AUDIT_ARCH_` value. */
  readonly id: number;
  readonly socket: number;
  readonly socketpair: number;
  /** `add_key`, `request_key` and `keyctl`. */
  readonly keyring: readonly number[];
}

const PROCESSORS: Partial<Record<NodeJS.Architecture, Processor>> = {
  x64: { id: 0xc000003e, socket: 41, socketpair: 53, keyring: [248, 249, 250] },
  arm64: { id: 0xc00000b7, socket: 198, socketpair: 199, keyring: [217, 218, 219] },
};
const IO_URING_SETUP = 425;
const FIRST_X32_CALL = 0x40000000;

/** `AF_INET`, `AF_INET6` and `AF_NETLINK`, which the network namespace isolates. */
const ALLOWED_FAMILIES = [2, 10, 16];
const AF_UNIX = 1;
/** `SOCK_STREAM` and `SOCK_SEQPACKET`. One end of a datagram pair can send to any path. */
const ALLOWED_PAIR_TYPES = [1, 5];

/** Offsets in the kernel's `struct seccomp_data`. */
const [CALL, PROCESSOR, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];

type Instruction = readonly [code: number, skipIfTrue: number, skipIfFalse: number, value: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const when = (value: number, ...then: Instruction[]): Instruction[] => [[0x15, 0, then.length, value], ...then];
const unless = (value: number, ...then: Instruction[]): Instruction[] => [[0x15, then.length, 0, value], ...then];
const atLeast = (value: number, ...then: Instruction[]): Instruction[] => [[0x35, 0, then.length, value], ...then];

const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const NOT_PERMITTED: Instruction = [0x06, 0, 0, 0x50000 + 1];
const NO_SUCH_CALL: Instruction = [0x06, 0, 0, 0x50000 + 38];

const allowOnly = (values: readonly number[]): Instruction[] => [
  ...values.flatMap((value) => when(value, ALLOW)),
  NOT_PERMITTED,
];

/** Returns nothing for a processor whose system calls are not known here. */
export function syscallFilter(architecture: NodeJS.Architecture, allowsUnixSockets: boolean): Buffer | undefined {
  const processor = PROCESSORS[architecture];
  if (!processor) return undefined;
  const families = allowsUnixSockets ? [AF_UNIX, ...ALLOWED_FAMILIES] : ALLOWED_FAMILIES;
  const pairs = allowsUnixSockets
    ? [load(FIRST_ARGUMENT), ...allowOnly([AF_UNIX])]
    : [load(SECOND_ARGUMENT), mask(0xf), ...allowOnly(ALLOWED_PAIR_TYPES)];
  const program = [
    load(PROCESSOR),
    ...unless(processor.id, NO_SUCH_CALL),
    load(CALL),
    ...atLeast(FIRST_X32_CALL, NO_SUCH_CALL),
    ...[IO_URING_SETUP, ...processor.keyring].flatMap((call) => when(call, NO_SUCH_CALL)),
    ...when(processor.socket, load(FIRST_ARGUMENT), ...allowOnly(families)),
    ...when(processor.socketpair, ...pairs),
    ALLOW,
  ];
  const words = program.flatMap(([code, ifTrue, ifFalse, value]) => [code | (ifTrue << 16) | (ifFalse << 24), value]);
  return Buffer.from(new Uint32Array(words).buffer);
}
