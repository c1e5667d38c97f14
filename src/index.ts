export * from "./api.ts";
export { SessionApprovalCache } from "./approvals/session-approval-cache.ts";
export { loadPolicy } from "./library.ts";
