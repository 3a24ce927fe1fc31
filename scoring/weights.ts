/**
 * The sub-scores, and the weight of each of their dimensions. No weight stands anywhere else. What an SDK gets
 * right for every server weighs little, and what the publisher writes weighs most. A false hint costs twice
 * what a hint earns, so that false annotations do not pay.
 */
export const CATEGORIES = {
  availability: {
    title: 'Availability',
    checks: 'Whether a client can reach the server and get through every step, tonight and on past runs.',
    weights: { handshake: 4, tool_listing: 4, task_success: 10, latency: 3, tls: 8, uptime: 8 },
  },
  protocol: {
    title: 'Protocol',
    checks: 'Whether the server keeps to the revision of MCP that it speaks, with wrong requests too.',
    weights: {
      transport_compliance: 3,
      protocol_revision: 3,
      envelope: 3,
      unknown_method: 2,
      malformed_request: 2,
      paging: 2,
      sessions: 2,
      session_end: 2,
      origin_check: 2,
      host_check: 2,
      request_metadata: 2,
      missing_resource: 2,
      declared_capabilities: 2,
      request_association: 1,
      interactive_flow_safety: 1,
    },
  },
  tools: {
    title: 'Tool definitions',
    checks: 'Whether a model is told enough to choose a tool and call it correctly.',
    weights: {
      schema_validity: 12,
      tool_descriptions: 28,
      description_detail: 8,
      result_descriptions: 20,
      usage_guidance: 4,
      parameter_descriptions: 16,
      parameter_detail: 8,
      parameter_values: 8,
      parameter_types: 2,
      tool_names: 4,
      output_schemas: 4,
      context_cost: 2,
    },
  },
  safety: {
    title: 'Disclosure and safeguards',
    checks: 'Whether the tools say truly what they do, and let a client stop before a change.',
    weights: {
      annotations_present: 9,
      annotations_true: 18,
      poisoning: 8,
      credential_parameters: 9,
      safeguards: 10,
    },
  },
  auth: {
    title: 'Authorization',
    checks: 'Whether a client that is asked to sign in can find out how, and do so by the specification.',
    weights: {
      auth_challenge: 4,
      resource_metadata: 3,
      issuer_metadata: 3,
      pkce: 4,
      client_registration: 2,
      scopes: 2,
      step_up_auth: 1,
    },
  },
  content: {
    title: 'Prompts and resources',
    checks: 'Whether the prompts and resources that the server declares are listed in a usable form.',
    weights: { prompt_contract: 4, resource_contract: 4 },
  },
  provenance: {
    title: 'Provenance',
    checks: 'Whether the server is what, and where, its listing says.',
    weights: { installability: 5, repository: 4, namespace_host: 4, provenance_agreement: 3, server_card: 2 },
  },
  package: {
    title: 'Package',
    checks:
      'Whether a package starts as listed, what it touches meanwhile, and what is known of its supply chain.',
    weights: {
      starts_as_listed: 10,
      decoy_credentials: 2,
      known_advisories: 6,
      package_ownership: 4,
      install_scripts: 3,
      package_deprecation: 3,
      build_provenance: 2,
    },
  },
  stability: {
    title: 'Stability',
    checks: 'Whether changes that matter to a client come with a new version.',
    weights: { change_discipline: 12 },
  },
} as const;

export type CategoryId = keyof typeof CATEGORIES;
export type DimensionId = { [Id in CategoryId]: keyof (typeof CATEGORIES)[Id]['weights'] }[CategoryId];

export const CATEGORY_IDS = Object.keys(CATEGORIES) as CategoryId[];

export function placeOf(id: DimensionId): { category: CategoryId; weight: number } {
  for (const category of CATEGORY_IDS) {
    const weights: Partial<Record<DimensionId, number>> = CATEGORIES[category].weights;
    const weight = weights[id];
    if (weight !== undefined) return { category, weight };
  }
  throw new Error(`the dimension ${id} has no weight`);
}
