FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# Shown at /v1/build: docker build --build-arg ASSAY_COMMIT=$(git rev-parse HEAD) .
ARG ASSAY_COMMIT
RUN npm run build && npm prune --omit=dev --ignore-scripts

# Debian has no uv, so it comes from its makers' wheel.
FROM python:3.11-slim-bookworm AS uv
RUN pip install --no-cache-dir --only-binary :all: uv==0.12.21

FROM node:22-bookworm-slim
ENV NODE_ENV=production
# For --packages: the sandbox (bubblewrap, strace, util-linux) and the installers (python3, uv, skopeo, umoci).
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap strace util-linux python3 skopeo umoci ca-certificates \
  && rm -rf /var/lib/apt/lists/*
COPY --from=uv /usr/local/bin/uv /usr/local/bin/uv
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/bin /app/bin
COPY --from=build /app/dist /app/dist
RUN ln -s /app/bin/assay.js /usr/local/bin/assay && install -d -o node -g node /data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["assay"]
CMD ["serve", "--host", "0.0.0.0"]
