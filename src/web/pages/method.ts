import { buildComponents } from '../../../registry/components.js';
import type { Component, DimensionComponent } from '../../../registry/schema.js';

/** The content of `registry/components.json`. */
export const REGISTRY = buildComponents();

export const CATEGORY_COMPONENTS = REGISTRY.components.filter((component) => component.kind === 'category');
export const DIMENSION_COMPONENTS = REGISTRY.components.filter((component) => component.kind === 'dimension');

export function componentOf(id: string): Component | undefined {
  return REGISTRY.components.find((component) => component.id === id);
}

export function dimensionOf(id: string): DimensionComponent | undefined {
  return DIMENSION_COMPONENTS.find((dimension) => dimension.id === id);
}
